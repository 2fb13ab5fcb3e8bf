package faro.yarn;

import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The folder of faro.record.dir. task_runner/recording/description.hpp shows what it holds. */
final class Recording {
  static final String FOLDER = "faro.record.dir";

  final PrivateFiles folder;

  /** Null unless the job is encrypted. */
  final RecordingKey key;

  static boolean isAsked(JobConf job) {
    return !job.getTrimmed(FOLDER, "").isEmpty() && job.getNumReduceTasks() > 0;
  }

  /** For a task, which knows the job's output. */
  Recording(JobConf job) throws IOException {
    this(job, FileOutputFormat.getOutputPath(job));
  }

  /** Changes nothing. Throws a Refusal if the job cannot be recorded so. `outputPath` may be null. */
  Recording(JobConf job, Path outputPath) throws IOException {
    folder = new PrivateFiles(job, job.get(FOLDER));
    PrivateFiles output = outputPath == null ? null : new PrivateFiles(job, outputPath.toString());
    if (output != null && folder.isWithin(output)) {
      throw refusal("is in the job's output, which a failed job does not keep. Name a folder outside it.");
    }
    if (output != null && output.isWithin(folder)) {
      throw refusal("would hold the job's output too. Name a folder for the recording alone.");
    }
    boolean isEncrypted = job.getBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false);
    key = isEncrypted ? new RecordingKey(job, folder, output) : null;
  }

  /** Whether the folder is missing or empty. */
  boolean isFree() throws IOException {
    FileStatus found = folder.status(folder.path);
    return found == null || found.isDirectory() && !folder.files.listStatusIterator(folder.path).hasNext();
  }

  Refusal refusal(String cause) {
    return new Refusal(FOLDER + ": " + folder.path + " " + cause);
  }

  /** Creates the job's own folder, if it is missing. A folder that others use keeps its mode. */
  Path makeJobFolder(String jobId) throws IOException {
    if (isFree()) folder.makeFolder(folder.path);
    Path jobFolder = new Path(folder.path, jobId);
    folder.makeFolder(jobFolder);
    return jobFolder;
  }

  /** Unless `replaces`, the description of another task stays, since it is the same. */
  void describe(String jobId, byte[] description, boolean replaces) throws IOException {
    Path file = new Path(new Path(folder.path, jobId), "recording.json");
    if (!replaces && folder.status(file) != null) return;
    makeJobFolder(jobId);
    folder.put(file, description, replaces);
  }
}
