package faro.yarn;

import java.io.IOException;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.TaskStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs Hadoop's own collector, and copies the map output that it wrote into faro.record.dir. */
public final class RecordingCollector<K, V> implements MapOutputCollector<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(RecordingCollector.class);

  private final MapOutputCollector<K, V> hadoops = new MapTask.MapOutputBuffer<>();
  private Context context;

  /** Null if nothing is to be recorded. */
  private MapRecorder recorder;

  @Override
  public void init(Context context) throws IOException, ClassNotFoundException {
    this.context = context;
    if (Recording.isAsked(context.getJobConf())) {
      recorder = new MapRecorder(context.getJobConf());
      recorder.describe(context.getJobConf());
    } else {
      LOG.warn("Nothing is recorded, since {} is not set", Recording.FOLDER);
    }
    hadoops.init(context);
  }

  @Override
  public void collect(K key, V value, int partition) throws IOException, InterruptedException {
    hadoops.collect(key, value, partition);
  }

  @Override
  public void flush() throws IOException, InterruptedException, ClassNotFoundException {
    // Hadoop also flushes as it cleans up after a mapper or a flush that threw, and the output then lacks records.
    // Only a map that has read all its input reaches the sort phase.
    MapRecorder once = context.getMapTask().getPhase() == TaskStatus.Phase.SORT ? recorder : null;
    recorder = null;
    hadoops.flush();
    if (once != null) once.record(context.getMapTask().getMapOutputFile(), context.getReporter());
  }

  @Override
  public void close() throws IOException, InterruptedException {
    hadoops.close();
  }
}
