package faro.yarn;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import org.apache.hadoop.io.RawComparator;

/** A copy of some serialised keys on the heap, which is the only place where a RawComparator can read them. */
final class KeyBatch {
  /** Some comparators read a little past a key, where Hadoop's own buffers have its value. */
  private static final int SLACK = 16;

  private byte[] bytes = new byte[0];
  /** Where each key starts, and then where the last one ends. */
  private int[] starts = new int[1];

  private int count;

  /** Views native memory as ints. */
  static IntBuffer intsIn(ByteBuffer memory) {
    return memory.order(ByteOrder.nativeOrder()).asIntBuffer();
  }

  /** `keys` holds the keys one after another, and `ends` an int for each. */
  void load(ByteBuffer keys, ByteBuffer ends) {
    int size = keys.remaining();
    count = ends.remaining() / Integer.BYTES;
    if (bytes.length - SLACK < size) bytes = new byte[Math.addExact(size, SLACK + Math.min(size / 4, 32 << 10))];
    if (starts.length <= count) starts = new int[1 + count + count / 4];
    keys.get(bytes, 0, size);
    intsIn(ends).get(starts, 1, count);
  }

  int count() {
    return count;
  }

  /** Compares one of these keys with one of `other`. */
  int compare(RawComparator<?> comparator, int index, KeyBatch other, int otherIndex) {
    int start = starts[index];
    int otherStart = other.starts[otherIndex];
    return comparator.compare(
        bytes, start, starts[index + 1] - start, other.bytes, otherStart, other.starts[otherIndex + 1] - otherStart);
  }
}
