package faro.yarn;

import static faro.yarn.Container.MIB;

import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/**
 * Where a map's records wait for their spill. With room outside the heap, the whole sort buffer is there. Without
 * it, faro sorts a few megabytes at a time, and keeps the sorted runs in an array in place of Hadoop's own.
 */
final class MapMemory {
  private static final long SMALLEST_BUFFER = 8 * MIB;
  /** faro's other objects take less than this of the heap. */
  private static final long OTHER_OBJECTS = MIB;

  /** The size of the sort buffer, which is outside the heap. */
  final long buffer;
  /** Null if the sort buffer has the size that the job asks for. */
  final byte[] runs;

  MapMemory(JobConf job) throws IOException {
    int megabytes = job.getInt(MRJobConfig.IO_SORT_MB, 100);
    if (megabytes < 1 || megabytes > 2047) throw new Refusal(MRJobConfig.IO_SORT_MB + " must be from 1 to 2047");
    long wanted = megabytes * MIB;
    long room = Math.max(SMALLEST_BUFFER, new Container(job, TaskType.MAP).roomOutsideHeap());
    if (room >= wanted) {
      buffer = wanted;
      runs = null;
      return;
    }
    buffer = Math.max(SMALLEST_BUFFER, Math.min(room, wanted / 5));
    // A spill starts when the next run does not fit, so this makes it at least as large as Hadoop's.
    long spill = (long) (wanted * Math.max(0, job.getFloat(MRJobConfig.MAP_SORT_SPILL_PERCENT, 0.8f)));
    // Allocate now, as Hadoop does: later, the mapper may have taken what it found free.
    runs = new byte[(int) Math.min(spill + buffer, wanted - OTHER_OBJECTS)];
  }
}
