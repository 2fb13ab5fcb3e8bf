package faro.yarn;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * What a Java task's container has left beside the JVM, in bytes. A page of the heap stays resident once it has
 * held an object, even a dead one, so free heap is no sign of room.
 */
final class Container {
  static final long MIB = 1 << 20;
  /** What the JVM's classes, compilers and threads may still grow by during a shuffle, with faro's streams. */
  private static final long GROWTH = 64 * MIB;
  /** The same in addresses, of which each thread takes a stack's worth. */
  private static final long ADDRESS_GROWTH = 256 * MIB;

  private final JobConf job;
  private final TaskType type;
  private final long size;
  /** Under the parallel and serial collectors, this leaves out a survivor space. */
  private final long usableHeap = Runtime.getRuntime().maxMemory();

  Container(JobConf job, TaskType type) {
    this.job = job;
    this.type = type;
    size = job.getMemoryRequired(type) * MIB;
  }

  /** What is left even when the whole heap is resident. */
  long roomOutsideHeap() throws IOException {
    // Asking for the exact size of the heap loads many classes, which a default container is spared.
    if (roomBeside(usableHeap) == 0 || isRoomSpokenFor()) return 0;
    return Math.min(roomBeside(exactHeap()), freeAddresses());
  }

  /**
   * What is left while the job's code keeps no more than `heldByJob` in the heap. Garbage still makes the whole
   * young generation resident, if the wait is long enough.
   */
  long roomWhileIdle(long heldByJob) throws IOException {
    boolean youngMayBeAll = hasOption("-Xmn", "NewSize", "NewRatio", "UseZGC", "UseShenandoahGC", "-Xgcpolicy");
    // By default, G1 allows the young generation 60% of the heap, and the other collectors less.
    long young = youngMayBeAll ? exactHeap() : usableHeap / 5 * 3;
    return Math.max(0, Math.min(size - used("VmRSS") - young - heldByJob - GROWTH, freeAddresses()));
  }

  /** What YARN's check of virtual memory still allows. The heap's addresses count for it even while unused. */
  private long freeAddresses() throws IOException {
    if (!job.getBoolean("yarn.nodemanager.vmem-check-enabled", true)) return Long.MAX_VALUE;
    long left = (long) (size * job.getDouble("yarn.nodemanager.vmem-pmem-ratio", 2.1)) - used("VmSize");
    // The job's copy of these settings need not be the node's. A JVM past the limit shows that it is not enforced.
    return left < 0 ? Long.MAX_VALUE : Math.max(0, left - ADDRESS_GROWTH);
  }

  /** G1's tables take up to a tenth of the heap's size. */
  private long roomBeside(long heap) {
    return Math.max(0, size - heap - heap / 10 - MemoryBudget.overheadMb(job) * MIB);
  }

  /** Whether the task leaves the room for a script or for direct buffers, or runs in the master's container. */
  private boolean isRoomSpokenFor() {
    String script = type == TaskType.MAP ? "stream.map.streamprocessor" : "stream.reduce.streamprocessor";
    return job.get(script) != null
        || job.get("stream.combine.streamprocessor") != null
        || job.get("mapreduce.pipes.executable") != null
        || job.getBoolean("mapreduce.task.uberized", false)
        || hasOption("MaxDirectMemorySize");
  }

  private long exactHeap() {
    try {
      HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return Long.parseLong(jvm.getVMOption("MaxHeapSize").getValue());
    } catch (RuntimeException | LinkageError notHotSpot) {
      return usableHeap;
    }
  }

  private static boolean hasOption(String... names) {
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      for (String name : names) {
        if (option.startsWith("-X") && option.contains(name)) return true;
      }
    }
    return false;
  }

  private static long used(String field) throws IOException {
    for (String line : Files.readAllLines(Paths.get("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
      if (line.startsWith(field + ":")) return Long.parseLong(line.replaceAll("\\D", "")) << 10;
    }
    throw new IOException("/proc/self/status has no " + field);
  }
}
