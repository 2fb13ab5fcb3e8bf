package faro.yarn;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Locale;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Progressable;

/** Copies the output of one map attempt into the recording. Create it when the attempt starts. */
final class MapRecorder {
  private static final int INDEX_ENTRY_SIZE = 24;

  private final Recording recording;
  private final PrivateFiles files;
  private final TaskAttemptID attempt;
  private final Path mapFolder;
  private final Path counted;
  private final byte[] countedAtStart;
  private KeyChange keyChange;

  MapRecorder(JobConf job) throws IOException {
    recording = new Recording(job);
    files = recording.folder;
    attempt = TaskAttemptID.forName(job.get(MRJobConfig.TASK_ATTEMPT_ID));
    Path jobFolder = recording.makeJobFolder(attempt.getJobID().toString());
    mapFolder = new Path(jobFolder, String.format(Locale.ROOT, "map-%05d", attempt.getTaskID().getId()));
    counted = new Path(mapFolder, "counted");
    countedAtStart = files.read(counted);
    if (recording.key != null) {
      byte[] spillKey = TokenCache.getEncryptedSpillKey(UserGroupInformation.getCurrentUser().getCredentials());
      byte[] key = recording.key.readOrStore(spillKey);
      if (!Arrays.equals(key, spillKey)) keyChange = new KeyChange(spillKey, key);
    }
  }

  /** Describes a job that has no driver of faro's to do so. */
  void describe(JobConf job) throws IOException {
    String jobId = attempt.getJobID().toString();
    recording.describe(jobId, JobDescription.of(job, jobId), false);
  }

  /** Call it only once the map has read all its input, and its output is whole. */
  void record(MapOutputFile output, Progressable task) throws IOException {
    Path folder = new Path(mapFolder, attempt.toString());
    files.makeFolder(mapFolder);
    files.makeFolder(folder);
    byte[] index = Files.readAllBytes(Paths.get(output.getOutputIndexFile().toUri().getPath()));
    try (InputStream in = Files.newInputStream(Paths.get(output.getOutputFile().toUri().getPath()));
        OutputStream out = files.create(new Path(folder, "file.out"))) {
      if (keyChange == null) {
        copy(in, out, task);
      } else {
        copySegments(new DataInputStream(new BufferedInputStream(in)), ByteBuffer.wrap(index), out, task);
      }
    }
    try (OutputStream out = files.create(new Path(folder, "file.out.index"))) {
      out.write(index);
    }
    // Hadoop takes the first attempt that finishes, so one that finished while this one ran has won. One that
    // had finished before this one started has been lost since, and this one replaces it.
    if (Arrays.equals(files.read(counted), countedAtStart)) {
      files.put(counted, (attempt + "\n").getBytes(StandardCharsets.UTF_8), countedAtStart.length > 0);
    }
  }

  private static void copy(InputStream in, OutputStream out, Progressable task) throws IOException {
    byte[] buffer = new byte[64 << 10];
    for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
      out.write(buffer, 0, size);
      task.progress();
    }
  }

  private void copySegments(DataInputStream in, ByteBuffer index, OutputStream out, Progressable task)
      throws IOException {
    // An entry ends with its segment's stored length.
    for (int end = INDEX_ENTRY_SIZE; end <= index.limit(); end += INDEX_ENTRY_SIZE) {
      keyChange.copySegment(in, index.getLong(end - Long.BYTES), out, task);
    }
  }
}
