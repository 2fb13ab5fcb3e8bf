package faro.yarn;

import static faro.yarn.Container.MIB;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * How much memory a reduce's shuffle may use, all of it outside the heap. Until the reducer starts, much of the
 * heap is not resident, and faro uses that part of the container. Then it writes to disk what must go, as Hadoop
 * does, and the reducer can fill the whole heap, or give the room beside it to a program or a native library.
 */
final class ReduceMemory {
  private static final long SMALLEST_POOL = 8 * MIB;
  /** Keeps a small input off the disk. */
  private static final long SMALLEST_LASTING = 2 * MIB;

  /** For map outputs, until the reducer starts. */
  final long pool;
  /** For map outputs, while the reducer runs. */
  final long lasting;
  /** Hadoop's shuffle would run no combiner until it had fetched this much. */
  final long uncombined;

  ReduceMemory(JobConf job, boolean combines) throws IOException {
    long heap = Runtime.getRuntime().maxMemory();
    long total = job.getLong(MRJobConfig.REDUCE_MEMORY_TOTAL_BYTES, heap);
    long hadoopsPool = (long) (total * job.getFloat(MRJobConfig.SHUFFLE_INPUT_BUFFER_PERCENT, 0.7f));
    uncombined = (long) (hadoopsPool * job.getFloat(MRJobConfig.SHUFFLE_MERGE_PERCENT, 0.66f));

    Container container = new Container(job, TaskType.REDUCE);
    long room = container.roomOutsideHeap();
    long idleRoom = container.roomWhileIdle(combines ? Math.max(0, heap - hadoopsPool) : 0);
    long asked = (long) (total * job.getFloat(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 0));
    lasting = Math.max(SMALLEST_LASTING, Math.min(room, asked));
    pool = Math.max(Math.max(SMALLEST_POOL, room), Math.min(idleRoom, hadoopsPool));
  }
}
