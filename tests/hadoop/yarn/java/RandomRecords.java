import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/**
 * Runs one job of seeded records in the local runner for each line of tab-separated arguments, and answers
 * with a line: whether it succeeded, and its counters. The job sums the values of each key.
 */
public final class RandomRecords {
  public static void main(String[] argv) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      Args args = new Args(line.split("\t"), "RandomRecords --input FILE --output DIR [-Dkey=value...]");
      Job job = Job.getInstance(new Configuration());
      job.setMapperClass(Generate.class);
      job.setReducerClass(LongSumReducer.class);
      job.setOutputValueClass(LongWritable.class);
      args.settings.forEach(job.getConfiguration()::set);
      FileInputFormat.addInputPath(job, new Path(args.get("--input")));
      FileOutputFormat.setOutputPath(job, new Path(args.get("--output")));
      StringBuilder answer = new StringBuilder(job.waitForCompletion(false) ? "succeeded" : "failed");
      for (CounterGroup group : job.getCounters()) {
        for (Counter counter : group) answer.append("\t" + counter.getName() + "=" + counter.getValue());
      }
      System.out.println(answer);
    }
  }

  public static final class Generate extends Mapper<LongWritable, Text, Writable, LongWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Configuration conf = context.getConfiguration();
      String type = conf.get("random.type", context.getMapOutputKeyClass().getSimpleName());
      Random random = new Random(1);
      for (int i = 0; i < conf.getInt("random.records", 60_000); i++) {
        int size = i % 10_000 == 7 ? conf.getInt("random.longest", 300) : random.nextInt(12);
        try {
          context.write(key(type, random, size), new LongWritable(random.nextInt()));
        } catch (IOException e) {
          if (!conf.getBoolean("random.swallows", false)) throw e;
          FailsOnce.writeLate();
        }
      }
      for (int i = 0; i < conf.getInt("random.counters", 0); i++) {
        context.getCounter("group" + i % conf.getInt("random.groups", 1), "counter" + i).increment(1);
      }
    }

    private static Writable key(String type, Random random, int size) {
      long number = random.nextLong() >> random.nextInt(64);
      byte[] bytes = new byte[size];
      for (int i = 0; i < size; i++) bytes[i] = (byte) (random.nextInt(4) * 85);
      return switch (type) {
        case "Text" -> new Text(bytes);
        case "BytesWritable" -> new BytesWritable(bytes);
        case "IntWritable" -> new IntWritable((int) number);
        case "LongWritable" -> new LongWritable(number);
        case "VIntWritable" -> new VIntWritable((int) number);
        case "VLongWritable" -> new VLongWritable(number);
        case "FloatWritable" -> new FloatWritable(number / 7f);
        case "DoubleWritable" -> new DoubleWritable(number / 7.0);
        case "BooleanWritable" -> new BooleanWritable(number < 0);
        case "NullWritable" -> NullWritable.get();
        default -> throw new IllegalArgumentException(type);
      };
    }
  }

  /** Fails the first run in this JVM, and keeps its context, as a Streaming combiner's output thread does. */
  public static final class FailsOnce extends LongSumReducer<Writable> {
    private static boolean hasFailed;
    private static volatile Reducer<Writable, LongWritable, Writable, LongWritable>.Context failed;

    @Override
    protected void setup(Context context) {
      if (hasFailed) return;
      hasFailed = true;
      failed = context;
      throw new IllegalStateException("the combiner fails once");
    }

    static void writeLate() throws InterruptedException {
      try {
        if (failed != null) failed.write(new Text(new byte[100_000]), new LongWritable());
      } catch (IOException e) {
        System.err.println("The late write threw " + e);
      }
      failed = null;
    }
  }

  public static final class FailingCombiner extends Reducer<Writable, LongWritable, Writable, LongWritable> {
    @Override
    protected void reduce(Writable key, Iterable<LongWritable> values, Context context) {
      throw new IllegalStateException("the combiner gives up");
    }
  }
}
