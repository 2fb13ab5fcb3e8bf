package faro.yarn;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches and merges a Java reduce's input in faro. It falls back to Hadoop's Shuffle where faro cannot. */
public final class NativeShuffle<K, V> implements ShuffleConsumerPlugin<K, V> {
  private static final Logger LOG = LoggerFactory.getLogger(NativeShuffle.class);

  private Context<K, V> context;
  private ShuffleConsumerPlugin<K, V> fallback;
  private PathCounters counters;
  private ReduceCalls calls;
  private JobComparator comparator;
  private long shuffle;

  @Override
  public void init(Context<K, V> context) {
    this.context = context;
    counters = new PathCounters(context.getJobConf(), context.getReduceTask());
  }

  @Override
  public RawKeyValueIterator run() throws IOException, InterruptedException {
    try {
      open(context.getJobConf());
    } catch (Refusal e) {
      LOG.warn("Falling back to Hadoop's Shuffle: {}", e.getMessage());
      counters.addFallback("REDUCES", e);
      fallback = new Shuffle<>();
      fallback.init(context);
      return fallback.run();
    }
    counters.add("NATIVE_REDUCES");
    NativeEngine.fetch(shuffle);
    calls.endCopyPhase();
    return new RecordInput(() -> NativeEngine.nextMerged(shuffle), calls.reduceProgress);
  }

  private void open(JobConf job) throws IOException {
    if (context.getLocalMapFiles() != null) {
      throw new Refusal(Refusal.Topic.LOCAL_MAPS, "the maps ran in this JVM, so nothing is fetched");
    }
    NativeEngine.prepareFor(job);
    // In a reduce, Hadoop runs a combiner only if it is written for the old (mapred) API.
    boolean hasCombiner = context.getCombinerClass() != null;
    ReduceMemory memory = new ReduceMemory(job, hasCombiner);
    calls = new ReduceCalls(context, memory.pool);
    calls.host.on("shuffle-memory", (call, answer) -> answer.add(memory.lasting, memory.uncombined));
    comparator = new JobComparator(job, calls.host);
    try {
      shuffle = NativeEngine.openShuffle(calls.host, comparator, hasCombiner && CombinerCalls.addTo(calls));
    } catch (ClassNotFoundException e) {
      throw new Refusal("cannot load the combiner: " + e.getMessage());
    }
  }

  @Override
  public void close() {
    if (calls != null) calls.close();
    if (shuffle != 0) comparator.count(counters, "REDUCES");
    counters.publish();
    if (fallback != null) {
      fallback.close();
      return;
    }
    long closing = shuffle;
    shuffle = 0;
    try {
      NativeEngine.closeShuffle(closing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
