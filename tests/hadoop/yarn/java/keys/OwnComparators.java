import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Reducer;

/** Comparators of Text that faro cannot know. They extend one that it does know. */
final class OwnComparators {
  static final AtomicLong CALLS = new AtomicLong();

  private OwnComparators() {}

  abstract static class OfPayloads extends Text.Comparator {
    abstract int payloads(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize);

    @Override
    public int compare(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
      CALLS.incrementAndGet();
      int leftSkip = WritableUtils.decodeVIntSize(left[leftAt]);
      int rightSkip = WritableUtils.decodeVIntSize(right[rightAt]);
      return payloads(left, leftAt + leftSkip, leftSize - leftSkip, right, rightAt + rightSkip, rightSize - rightSkip);
    }
  }

  public static final class Backwards extends OfPayloads {
    @Override
    int payloads(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
      return compareBytes(right, rightAt, rightSize, left, leftAt, leftSize);
    }
  }

  /** Its order has nothing to do with that of the bytes, and some different keys are equal in it. */
  public static final class Scrambled extends OfPayloads {
    @Override
    int payloads(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
      return Integer.compare(scrambled(left, leftAt, leftSize), scrambled(right, rightAt, rightSize));
    }
  }

  /** Its groups are runs of Scrambled's order. */
  public static final class ScrambledGroups extends OfPayloads {
    @Override
    int payloads(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
      return Integer.compare(scrambled(left, leftAt, leftSize) >> 9, scrambled(right, rightAt, rightSize) >> 9);
    }
  }

  public static final class Contradictory extends OfPayloads {
    @Override
    int payloads(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
      return scrambled(left, leftAt, leftSize) * scrambled(right, rightAt, rightSize) % 5;
    }
  }

  public static final class Failing extends OfPayloads {
    @Override
    int payloads(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
      throw new IllegalStateException("the comparator gives up");
    }
  }

  /** A combiner that leaves its output out of order. */
  public static final class Renaming extends Reducer<Text, LongWritable, Text, LongWritable> {
    @Override
    protected void reduce(Text key, Iterable<LongWritable> values, Context context)
        throws IOException, InterruptedException {
      long sum = 0;
      for (LongWritable value : values) sum += value.get();
      String renamed = new StringBuilder(key.toString()).reverse() + " " + context.getTaskAttemptID().getTaskID().getId();
      context.write(new Text(renamed), new LongWritable(sum));
    }
  }

  private static int scrambled(byte[] bytes, int at, int size) {
    int hash = WritableComparator.hashBytes(bytes, at, size) * 0x9e3779b1;
    return (hash ^ hash >>> 15) * 0x85ebca6b >> 12;
  }
}
