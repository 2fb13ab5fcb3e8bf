package faro.yarn;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.Reporter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sorts and spills a Java map's output in faro. It falls back to Hadoop's MapOutputBuffer where faro cannot. */
public final class NativeCollector<K, V> implements MapOutputCollector<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(NativeCollector.class);

  private MapOutputCollector<K, V> fallback;
  private CollectedOutput collected;
  private PathCounters counters;
  private MapCalls calls;
  private JobComparator comparator;
  private RecordOutput<K, V> output;
  private int partitions;
  private long collector;

  @Override
  public void init(Context context) throws IOException, ClassNotFoundException {
    collected = new CollectedOutput(context);
    counters = new PathCounters(context.getJobConf(), context.getMapTask());
    try {
      open(context.getJobConf(), context.getReporter(), context.getMapTask());
      counters.add("NATIVE_MAPS");
    } catch (Refusal e) {
      LOG.warn("Falling back to Hadoop's MapOutputBuffer: {}", e.getMessage());
      counters.addFallback("MAPS", e);
      fallback = new MapTask.MapOutputBuffer<>();
      fallback.init(context);
    }
  }

  private void open(JobConf job, Reporter reporter, MapTask task) throws IOException, ClassNotFoundException {
    NativeEngine.prepareFor(job);
    MapMemory memory = new MapMemory(job);
    calls =
        new MapCalls(job, reporter, memory.buffer, task.getMapOutputFile()) {
          /** Before the sort, Hadoop takes a map's progress from its record reader, so only the sort is reported. */
          @Override
          void onProgress(String phase, float fraction) {
            if (phase.equals("sort")) task.getSortPhase().set(fraction);
          }
        };
    partitions = job.getNumReduceTasks();
    output = new RecordOutput<>(job, (frames, length) -> NativeEngine.collect(collector, frames, length));
    comparator = new JobComparator(job, calls.host);
    collector = NativeEngine.openCollector(calls.host, comparator, CombinerCalls.addTo(calls), memory.runs);
    if (memory.runs != null) counters.add("NATIVE_MAPS_IN_HEAP");
  }

  @Override
  public synchronized void collect(K key, V value, int partition) throws IOException, InterruptedException {
    if (fallback != null) {
      fallback.collect(key, value, partition);
      return;
    }
    if (partition < 0 || partition >= partitions) {
      throw new IOException("Illegal partition for " + key + " (" + partition + ")");
    }
    calls.reporter.progress();
    output.write(key, value, partition);
  }

  @Override
  public synchronized void flush() throws IOException, InterruptedException, ClassNotFoundException {
    collected.flushAndRecord(fallback != null ? fallback::flush : this::flushNatively);
    counters.publish();
  }

  private void flushNatively() throws IOException {
    output.flush();
    NativeEngine.flush(collector);
    calls.shareOutput();
    comparator.count(counters, "MAPS");
  }

  @Override
  public synchronized void close() throws IOException, InterruptedException {
    if (fallback != null) {
      fallback.close();
      return;
    }
    NativeEngine.closeCollector(collector);
    collector = 0;
  }
}
