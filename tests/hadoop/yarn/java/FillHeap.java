import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * A job whose first mapper and whose reducer fill the heap, and then go on working. Each line of the input is a
 * map, which writes that many records of 1 KB. The counters tell how much each task held, and its peak resident
 * memory. A task holds fill.MAP.mb or fill.REDUCE.mb, or else all that it can get but 8 MiB.
 */
public final class FillHeap extends Configured implements Tool {
  private static final int PIECES_PER_MB = 64;
  private static final List<byte[]> HELD = new ArrayList<>(1 << 17);

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new FillHeap(), arguments));
  }

  @Override
  public int run(String[] paths) throws Exception {
    Job job = Job.getInstance(getConf());
    job.setInputFormatClass(NLineInputFormat.class);
    job.setMapperClass(Generate.class);
    job.setReducerClass(Digest.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(paths[0]));
    FileOutputFormat.setOutputPath(job, new Path(paths[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }

  private static void fill(TaskAttemptContext task, String side) {
    int wanted = task.getConfiguration().getInt("fill." + side + ".mb", -1);
    // The JVM clears this reference before any thread runs out of heap.
    SoftReference<byte[][]> cushion = new SoftReference<>(new byte[wanted < 0 ? 512 : 0][16 << 10]);
    while (wanted < 0 ? cushion.get() != null : HELD.size() < wanted * PIECES_PER_MB) {
      HELD.add(new byte[(1 << 20) / PIECES_PER_MB]);
    }
    task.getCounter("FillHeap", side + "_HELD_MB").increment(HELD.size() / PIECES_PER_MB);
    // A full collection moves what the heap holds.
    System.gc();
  }

  private static void countPeak(TaskAttemptContext task, String side) throws IOException {
    for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
      if (!line.startsWith("VmHWM:")) continue;
      task.getCounter("FillHeap", side + "_PEAK_MB").increment(Long.parseLong(line.replaceAll("\\D", "")) >> 10);
    }
  }

  public static final class Generate extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      Random random = new Random(offset.get());
      Text key = new Text();
      Text value = new Text(new byte[1000]);
      int records = Integer.parseInt(line.toString());
      for (int i = 0; i < records; i++) {
        // Some records are in the collector by now, and it has yet to spill.
        if (offset.get() == 0 && i == records / 4) fill(context, "MAP");
        key.set(Long.toString(random.nextLong()));
        context.write(key, value);
      }
      if (offset.get() == 0) countPeak(context, "MAP");
    }
  }

  /** Writes a hash of the keys, which depends on their order. */
  public static final class Digest extends Reducer<Text, Text, Text, Text> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      fill(context, "REDUCE");
      long hash = 0;
      while (context.nextKeyValue()) hash = hash * 31 + context.getCurrentKey().hashCode();
      context.write(new Text("hash"), new Text(Long.toString(hash)));
      countPeak(context, "REDUCE");
    }
  }
}
