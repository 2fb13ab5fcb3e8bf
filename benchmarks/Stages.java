import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Plug-ins that run another alone in its task, and count the CPU time of the whole process meanwhile: its
 * threads, the collector of garbage and the compilers too. Their job's output is empty.
 */
public final class Stages {
  private Stages() {}

  private static long cpuMillis() {
    return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime() / 1_000_000;
  }

  @SuppressWarnings("unchecked")
  private static <T> T create(JobConf job, String key, Class<?> stock) {
    return (T) ReflectionUtils.newInstance(job.getClass(key, stock), job);
  }

  private static void count(Reporter reporter, String name, long amount) {
    reporter.getCounter("Stages", name).increment(amount);
  }

  /** A job's own comparator, of the commonest kind. */
  public static final class Descending extends Text.Comparator {
    @Override
    public int compare(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
      return super.compare(right, rightAt, rightSize, left, leftAt, leftSize);
    }
  }

  /** The hardest kind for faro: it is cheap for Hadoop to call, and the order of the bytes is no help. */
  public static final class FromLastByte extends Text.Comparator {
    @Override
    public int compare(byte[] left, int leftAt, int leftSize, byte[] right, int rightAt, int rightSize) {
      for (int back = 1; back <= Math.min(leftSize, rightSize); back++) {
        int difference = left[leftAt + leftSize - back] - right[rightAt + rightSize - back];
        if (difference != 0) return difference;
      }
      return leftSize - rightSize;
    }
  }

  /** Keeps a map's records until the map has ended, and then gives them all to stages.collector. */
  public static final class Collect implements MapOutputCollector<Text, Text> {
    /** G1 would give each large array whole regions of the heap. */
    private static final int BLOCK_SIZE = 64 << 10;

    private final List<DataOutputBuffer> blocks = new ArrayList<>();
    private Context context;

    @Override
    public void init(Context context) {
      this.context = context;
    }

    @Override
    public void collect(Text key, Text value, int partition) throws IOException {
      if (blocks.isEmpty() || blocks.get(blocks.size() - 1).getLength() > BLOCK_SIZE - 256) {
        blocks.add(new DataOutputBuffer(BLOCK_SIZE));
      }
      DataOutputBuffer block = blocks.get(blocks.size() - 1);
      key.write(block);
      value.write(block);
      block.writeInt(partition);
    }

    @Override
    public void flush() throws IOException, InterruptedException, ClassNotFoundException {
      // Reading the records back is no part of the stage. The first pass warms it up.
      replay(null);
      long start = cpuMillis();
      replay(null);
      long reading = cpuMillis() - start;

      System.gc();
      start = cpuMillis();
      MapOutputCollector<Text, Text> timed =
          create(context.getJobConf(), "stages.collector", MapTask.MapOutputBuffer.class);
      timed.init(context);
      replay(timed);
      timed.flush();
      timed.close();
      count(context.getReporter(), "COLLECT_MILLIS", cpuMillis() - start - reading);
    }

    private void replay(MapOutputCollector<Text, Text> target) throws IOException, InterruptedException {
      Text key = new Text();
      Text value = new Text();
      DataInputBuffer in = new DataInputBuffer();
      for (DataOutputBuffer block : blocks) {
        for (in.reset(block.getData(), block.getLength()); in.getPosition() < block.getLength(); ) {
          key.readFields(in);
          value.readFields(in);
          int partition = in.readInt();
          if (target != null) target.collect(key, value, partition);
        }
      }
    }

    @Override
    public void close() {}
  }

  /** Reads all that stages.shuffle merges, and leaves the reducer nothing. */
  public static final class Merge<K, V> implements ShuffleConsumerPlugin<K, V> {
    private Context<K, V> context;
    private ShuffleConsumerPlugin<K, V> timed;

    @Override
    public void init(Context<K, V> context) {
      this.context = context;
    }

    @Override
    public RawKeyValueIterator run() throws IOException, InterruptedException {
      long start = cpuMillis();
      timed = create(context.getJobConf(), "stages.shuffle", Shuffle.class);
      timed.init(context);
      RawKeyValueIterator merged = timed.run();
      long bytes = 0;
      while (merged.next()) bytes += sizeOf(merged.getKey()) + sizeOf(merged.getValue());
      count(context.getReporter(), "MERGE_MILLIS", cpuMillis() - start);
      count(context.getReporter(), "MERGED_BYTES", bytes);
      return merged;
    }

    private static int sizeOf(DataInputBuffer buffer) {
      return buffer.getLength() - buffer.getPosition();
    }

    @Override
    public void close() {
      timed.close();
    }
  }
}
