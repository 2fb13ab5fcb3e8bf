package faro.yarn;

import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.ReflectionUtils;

/** A map of a faro job: the worker reads, maps, sorts and spills, and no record passes through Java. */
public final class WorkerMap implements MapRunnable<NullWritable, NullWritable, NullWritable, NullWritable> {
  private JobConf job;

  @Override
  public void configure(JobConf job) {
    this.job = job;
  }

  @Override
  public void run(
      RecordReader<NullWritable, NullWritable> unread,
      OutputCollector<NullWritable, NullWritable> unused,
      Reporter reporter)
      throws IOException {
    MapOutputFile names =
        ReflectionUtils.newInstance(job.getClass(MRConfig.TASK_LOCAL_OUTPUT_CLASS, null, MapOutputFile.class), job);
    MapCalls calls =
        new MapCalls(job, reporter, Worker.memory(job, TaskType.MAP), names) {
          @Override
          void onProgress(String phase, float fraction) {
            taskReporter().setProgress(phase.equals("sort") ? 1 : fraction);
          }
        };
    MapRecorder recorder = Recording.isAsked(job) ? new MapRecorder(job) : null;
    WorkerSplit split = (WorkerSplit) reporter.getInputSplit();
    calls.host.on("split", (call, answer) -> answer.add((Object) split.description()));
    try (Worker worker = new Worker(calls)) {
      while (worker.serve()) continue;
    }
    if (job.getNumReduceTasks() > 0) calls.shareOutput();
    if (recorder != null) recorder.record(names, reporter);
  }

  /** Keeps Hadoop from making a sort buffer, and from writing an empty output over the worker's. */
  public static final class NoCollector implements MapOutputCollector<NullWritable, NullWritable> {
    @Override
    public void init(Context context) {}

    @Override
    public void collect(NullWritable key, NullWritable value, int partition) {
      throw new UnsupportedOperationException("the worker collects");
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
