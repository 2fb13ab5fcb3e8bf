import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** FailingMap [-D...] INPUT OUTPUT: a job of the new API whose mapper throws at the line "fail". */
public final class FailingMap extends Mapper<LongWritable, Text, LongWritable, Text> {
  @Override
  protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
    if (line.toString().equals("fail")) throw new IOException("this line asked for it");
    context.write(offset, line);
  }

  public static void main(String[] words) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(words);
    Job job = Job.getInstance(options.getConfiguration());
    job.setMapperClass(FailingMap.class);
    FileInputFormat.addInputPath(job, new Path(options.getRemainingArgs()[0]));
    FileOutputFormat.setOutputPath(job, new Path(options.getRemainingArgs()[1]));
    System.exit(job.waitForCompletion(false) ? 0 : 1);
  }
}
