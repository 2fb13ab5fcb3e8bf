import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.avro.mapred.AvroValue;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.pig.impl.util.ObjectSerializer;

/**
 * A job whose output shows how its keys were ordered and grouped. Each line of its input is the seed of some keys,
 * each with a random value, and each line of its output is the sum of one group's values.
 */
final class KeySums {
  private KeySums() {}

  /** The values of the settings keys.pig.* are directions, such as "+-", for the setting of Pig's that follows. */
  static boolean run(Args args) throws Exception {
    Job job = Job.getInstance(new Configuration());
    job.setMapperClass(Generate.class);
    job.setPartitionerClass(ByValue.class);
    job.setReducerClass(Sum.class);
    job.setMapOutputValueClass(LongWritable.class);
    Configuration conf = job.getConfiguration();
    args.settings.forEach(conf::set);
    for (String name : List.of("pig.sortOrder", "pig.secondarySortOrder")) {
      String signs = conf.get("keys." + name, "");
      boolean[] ascending = new boolean[signs.length()];
      for (int i = 0; i < ascending.length; i++) ascending[i] = signs.charAt(i) == '+';
      if (!signs.isEmpty()) conf.set(name, ObjectSerializer.serialize(ascending));
    }
    FileInputFormat.addInputPath(job, new Path(args.get("--input")));
    FileOutputFormat.setOutputPath(job, new Path(args.get("--output")));
    return job.waitForCompletion(false);
  }

  private static long numberIn(Object value) {
    return value instanceof AvroValue<?> avro ? (Long) avro.datum() : ((LongWritable) value).get();
  }

  public static final class Generate extends Mapper<LongWritable, Text, Object, Object> {
    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
      int seed = Integer.parseInt(line.toString());
      Configuration conf = context.getConfiguration();
      RandomKeys keys = new RandomKeys(conf, seed);
      Random random = new Random(-seed);
      boolean isAvro = context.getMapOutputValueClass() == AvroValue.class;
      boolean isPadded = context.getMapOutputValueClass() == Padded.class;
      int paddedOneIn = conf.getInt("keys.padded.one.in", 2);
      List<Object> used = new ArrayList<>();
      for (int left = conf.getInt("keys.records", 3000); left > 0; left--) {
        boolean repeats = !used.isEmpty() && random.nextInt(4) == 0;
        Object key = repeats ? used.get(random.nextInt(used.size())) : keys.next();
        if (used.size() < 1000) used.add(key);
        long value = random.nextInt();
        LongWritable writable = isPadded ? new Padded(value % paddedOneIn == 0 ? 300_000 : 0) : new LongWritable();
        writable.set(value);
        context.write(key, isAvro ? new AvroValue<>(value) : writable);
      }
    }
  }

  /** A number behind some padding. */
  public static final class Padded extends LongWritable {
    private int padding;

    Padded() {}

    Padded(int padding) {
      this.padding = padding;
    }

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeInt(padding);
      out.write(new byte[padding]);
      super.write(out);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      padding = in.readInt();
      in.skipBytes(padding);
      super.readFields(in);
    }
  }

  /** Keys that compare as equal may have different hash codes. */
  public static final class ByValue extends Partitioner<Object, Object> {
    @Override
    public int getPartition(Object key, Object value, int partitions) {
      return Math.floorMod(numberIn(value), partitions);
    }
  }

  public static final class Sum extends Reducer<Object, Object, Object, Long> {
    @Override
    protected void reduce(Object key, Iterable<Object> values, Context context)
        throws IOException, InterruptedException {
      long sum = 0;
      for (Object value : values) sum += numberIn(value);
      context.write(null, sum);
    }
  }
}
