package faro.yarn;

import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskType;

/** What a container has left for faro, once the JVM in it has its heap and its overhead. */
final class MemoryBudget {
  private static final String OVERHEAD = "faro.yarn.jvm.overhead.mb";
  private static final long DEFAULT_OVERHEAD_MB = 192;
  private static final long SMALLEST_HEAP_MB = 64;

  private MemoryBudget() {}

  static long overheadMb(JobConf job) {
    return job.getLong(OVERHEAD, DEFAULT_OVERHEAD_MB);
  }

  /** Returns the budget in bytes. If it is less than `neededMb`, the Refusal says which setting to change. */
  static long of(JobConf job, TaskType type, long neededMb) throws Refusal {
    long container = job.getMemoryRequired(type);
    long heap = Runtime.getRuntime().maxMemory() >> 20;
    long overhead = overheadMb(job);
    long left = container - heap - overhead;
    if (left >= neededMb) return left << 20;

    String prefix = type == TaskType.MAP ? "mapreduce.map." : "mapreduce.reduce.";
    long fittingHeap = container - overhead - neededMb;
    String remedy =
        fittingHeap >= SMALLEST_HEAP_MB
            ? "set -Xmx" + fittingHeap + "m or less in " + prefix + "java.opts"
            : "set " + prefix + "memory.mb to " + (heap + overhead + neededMb) + " or more";
    throw new Refusal(
        String.format(
            "a container of %d MiB, less a heap of %d and a JVM overhead of %d, leaves %d MiB where %d are"
                + " needed: %s",
            container, heap, overhead, Math.max(left, 0), neededMb, remedy));
  }
}
