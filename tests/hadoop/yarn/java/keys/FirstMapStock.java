import java.io.IOException;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.util.ReflectionUtils;

/** Leaves the first map to Hadoop, whose output has keys that compare as equal in any order. The rest are faro's. */
public final class FirstMapStock<K, V> implements MapOutputCollector<K, V> {
  private MapOutputCollector<K, V> collector;

  @Override
  @SuppressWarnings("unchecked")
  public void init(Context context) throws IOException, ClassNotFoundException {
    boolean isFirst = context.getMapTask().getPartition() == 0;
    Class<?> type = isFirst ? MapTask.MapOutputBuffer.class : Class.forName("faro.yarn.NativeCollector");
    collector = (MapOutputCollector<K, V>) ReflectionUtils.newInstance(type, context.getJobConf());
    collector.init(context);
  }

  @Override
  public void collect(K key, V value, int partition) throws IOException, InterruptedException {
    collector.collect(key, value, partition);
  }

  @Override
  public void flush() throws IOException, InterruptedException, ClassNotFoundException {
    collector.flush();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    collector.close();
  }
}
