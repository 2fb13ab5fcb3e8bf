package faro.yarn;

import java.util.Arrays;
import org.apache.hadoop.io.RawComparator;

/**
 * A merge sort that starts from the runs, rising or falling, that its keys already form. Keys in order cost one
 * comparison each. Unlike Arrays.sort(), it accepts a comparator that contradicts itself, as Hadoop does.
 */
final class KeySort {
  private final RawComparator<?> comparator;
  private final KeyBatch keys;
  private int[] order = new int[0];
  private int[] spare;
  /** Where each run starts, and then where the last one ends. */
  private int[] runs;

  KeySort(RawComparator<?> comparator, KeyBatch keys) {
    this.comparator = comparator;
    this.keys = keys;
  }

  /** Returns an array that starts with the indexes of the keys in sorted order, or null if they are in order. */
  int[] sort() {
    int count = keys.count();
    int rising = endOfRun(1, false);
    if (rising >= count) return null;
    if (order.length < count) {
      order = new int[count + count / 4];
      spare = new int[order.length];
      runs = new int[order.length / 2 + 2];
    }
    int runCount = 0;
    for (int start = 0; start < count; runs[++runCount] = start) {
      boolean falls = start + 1 < count && isAfter(start, start + 1);
      int end = start == 0 && !falls ? rising : endOfRun(Math.min(start + 2, count), falls);
      for (int i = start; i < end; i++) order[i] = falls ? start + end - 1 - i : i;
      start = end;
    }
    mergeRuns(0, runCount);
    return order;
  }

  private boolean isAfter(int left, int right) {
    return keys.compare(comparator, left, keys, right) > 0;
  }

  private int endOfRun(int end, boolean falls) {
    while (end < keys.count() && isAfter(end - 1, end) == falls) end++;
    return end;
  }

  /** Splits near the middle key, not at the middle run, so that a long run takes part in few merges. */
  private void mergeRuns(int first, int last) {
    if (last - first < 2) return;
    int found = Arrays.binarySearch(runs, first + 1, last - 1, (runs[first] + runs[last]) >>> 1);
    int split = found < 0 ? -found - 1 : found;
    mergeRuns(first, split);
    mergeRuns(split, last);
    merge(runs[first], runs[split], runs[last]);
  }

  private void merge(int start, int middle, int end) {
    System.arraycopy(order, start, spare, start, middle - start);
    int left = start;
    int right = middle;
    int out = start;
    while (left < middle && right < end) order[out++] = isAfter(spare[left], order[right]) ? order[right++] : spare[left++];
    System.arraycopy(spare, left, order, out, middle - left);
  }
}
