package faro.yarn;

import java.io.IOException;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.TaskStatus;

/** Records what the collector of a Java map writes, if the job sets faro.record.dir. */
final class CollectedOutput {
  interface Flush {
    void run() throws IOException, InterruptedException, ClassNotFoundException;
  }

  private final MapOutputCollector.Context context;

  /** Null if nothing is left to record. */
  private MapRecorder recorder;

  CollectedOutput(MapOutputCollector.Context context) throws IOException {
    this.context = context;
    if (!Recording.isAsked(context.getJobConf())) return;
    recorder = new MapRecorder(context.getJobConf());
    recorder.describe(context.getJobConf());
  }

  /** `flush` writes the map's output. */
  void flushAndRecord(Flush flush) throws IOException, InterruptedException, ClassNotFoundException {
    // Hadoop also flushes as it cleans up after a mapper or a flush that threw, and the output then lacks records.
    // Only a map that has read all its input reaches the sort phase.
    MapRecorder once = context.getMapTask().getPhase() == TaskStatus.Phase.SORT ? recorder : null;
    recorder = null;
    flush.run();
    if (once != null) once.record(context.getMapTask().getMapOutputFile(), context.getReporter());
  }
}
