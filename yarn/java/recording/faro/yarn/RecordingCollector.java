package faro.yarn;

import java.io.IOException;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs Hadoop's own collector, and copies the map output that it wrote into faro.record.dir. */
public final class RecordingCollector<K, V> implements MapOutputCollector<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(RecordingCollector.class);

  private final MapOutputCollector<K, V> hadoops = new MapTask.MapOutputBuffer<>();
  private CollectedOutput output;

  @Override
  public void init(Context context) throws IOException, ClassNotFoundException {
    if (!Recording.isAsked(context.getJobConf())) LOG.warn("Nothing is recorded, since {} is not set", Recording.FOLDER);
    output = new CollectedOutput(context);
    hadoops.init(context);
  }

  @Override
  public void collect(K key, V value, int partition) throws IOException, InterruptedException {
    hadoops.collect(key, value, partition);
  }

  @Override
  public void flush() throws IOException, InterruptedException, ClassNotFoundException {
    output.flushAndRecord(hadoops::flush);
  }

  @Override
  public void close() throws IOException, InterruptedException {
    hadoops.close();
  }
}
