package faro.yarn;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;

/** Answers the calls by which the driver of a faro job starts and completes its recording. */
final class RecordingCalls {
  private final JobConf job;
  private Recording recording;

  RecordingCalls(JobConf job, Host host) {
    this.job = job;
    host.on("record-check", this::check);
    host.on("record-describe", (call, answer) -> recording.describe(call.text(), call.bytes(), true));
  }

  /** Takes the chain's output, and whether an earlier job of the chain has been recorded in the folder. */
  private void check(Message call, Message answer) throws IOException {
    recording = new Recording(job, new Path(call.text()));
    if (call.number() == 0 && !recording.isFree()) {
      throw recording.refusal("already exists, and is not an empty folder. Remove it, or name another.");
    }
    // Created now, so that a folder that cannot be written stops the job before it is submitted.
    recording.folder.makeFolder(recording.folder.path);
  }
}
