package faro.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.PrivilegedAction;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the job's sort comparator for the native engine, on many keys at a time. yarn/jni/java_comparator.cpp calls
 * the private methods, from any thread but one at a time, with buffers that are valid only during the call.
 */
final class JobComparator {
  private static final Logger LOG = LoggerFactory.getLogger(JobComparator.class);

  /** What ordered the task's keys. It is the start of a counter's name. */
  private enum Path {
    BUILT_IN_ORDER,
    JOB_COMPARATOR,
    UNCOVERED_KEY,
    REJECTED_ORDER
  }

  private final RawComparator<?> comparator;
  private final KeyBatch batch = new KeyBatch();
  private final KeySort sort;
  // The native engine's threads lack the task's class loader and user.
  private final Thread taskThread = Thread.currentThread();
  private final ClassLoader loader = taskThread.getContextClassLoader();
  private final UserGroupInformation user = UserGroupInformation.getCurrentUser();
  private volatile Path path = Path.BUILT_IN_ORDER;

  JobComparator(JobConf job, Host host) throws IOException {
    comparator = job.getOutputKeyComparator();
    sort = new KeySort(comparator, batch);
    host.on("order", (call, answer) -> BuiltInOrder.describe(job, comparator, answer));
    host.on("order-change", (call, answer) -> change(Path.valueOf(call.text())));
  }

  /** Call once, when the task has sorted or merged all its records. `tasks` is MAPS or REDUCES. */
  void count(PathCounters counters, String tasks) {
    if (path != Path.BUILT_IN_ORDER) counters.add(path + "_" + tasks);
  }

  private void change(Path next) {
    path = next;
    String name = comparator.getClass().getName();
    if (next == Path.JOB_COMPARATOR) {
      LOG.info("Ordering keys by {}, of which faro has no built-in equivalent", name);
    } else if (next == Path.UNCOVERED_KEY) {
      LOG.info("Ordering keys by {} from here on: its built-in equivalent does not cover one of them", name);
    } else {
      LOG.warn("Ordering keys by {} from here on: some are not in the order of its built-in equivalent", name);
    }
  }

  private <T> T asTask(PrivilegedAction<T> action) {
    if (Thread.currentThread() == taskThread) return action.run();
    Thread.currentThread().setContextClassLoader(loader);
    return user.doAs(action);
  }

  private boolean accepts(ByteBuffer keys, ByteBuffer ends, int ordered) {
    batch.load(keys, ends);
    return asTask(
        () -> {
          for (int i = 1; i < batch.count(); i++) {
            if (batch.compare(comparator, Math.min(i, ordered) - 1, batch, i) > 0) return false;
          }
          return true;
        });
  }

  /** Returns false if the keys are in order. Otherwise it replaces `ends` with their indexes in sorted order. */
  private boolean sort(ByteBuffer keys, ByteBuffer ends) {
    batch.load(keys, ends);
    int[] order = asTask(sort::sort);
    if (order != null) KeyBatch.intsIn(ends).put(order, 0, batch.count());
    return order != null;
  }

  private KeyMerge startMerge(int inputs) {
    return new KeyMerge(comparator, inputs);
  }

  private int refill(KeyMerge merge, int input, ByteBuffer keys, ByteBuffer ends, ByteBuffer picks) {
    return asTask(() -> merge.refill(input, keys, ends, KeyBatch.intsIn(picks)));
  }

  private String stackTraceOf(Throwable failure) {
    return StringUtils.stringifyException(failure);
  }
}
