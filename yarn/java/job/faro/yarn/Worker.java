package faro.yarn;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskType;

/** The child process in which a faro job's binary runs one task attempt. This class answers its calls. */
final class Worker implements Closeable {
  private static final long NEEDED_MB = 64;

  /** A failure of the worker. It has no stack trace, since the cause is in the message and not in Java code. */
  static final class Failure extends IOException {
    private static final long serialVersionUID = 1;

    /** `kind` is "failed", or "refused" where another attempt cannot help. */
    Failure(String kind, String cause) {
      super(kind + " " + cause);
    }

    /** Finds the kind and the cause of an attempt's failure in the application master's diagnostics. */
    static String[] in(String[] diagnostics) {
      String mark = Failure.class.getName() + ": ";
      for (String diagnostic : diagnostics) {
        int at = diagnostic.indexOf(mark);
        if (at >= 0) return diagnostic.substring(at + mark.length()).trim().split(" ", 2);
      }
      return new String[] {"failed", String.join("\n", diagnostics).trim()};
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }

  private final Host host;
  private final JobConf job;
  private final InputCalls input;
  private final Map<String, OutputStream> outputs = new HashMap<>();
  private final Process process;
  private final DataInputStream calls;
  private final DataOutputStream answers;
  private boolean hasCalled;
  private boolean done;
  private Failure failure;

  static long memory(JobConf job, TaskType type) throws Failure {
    try {
      return MemoryBudget.of(job, type, NEEDED_MB);
    } catch (Refusal e) {
      throw new Failure("refused", e.getMessage());
    }
  }

  Worker(TaskCalls task) throws IOException {
    host = task.host;
    job = task.job;
    input = new InputCalls(job, host);
    Path folder = FileOutputFormat.getWorkOutputPath(job);
    host.on("folders", (call, answer) -> answer.add(folder, System.getProperty("yarn.app.container.log.dir")));
    host.on("create", (call, answer) -> create(folder, call.text()));
    host.on("write", (call, answer) -> outputs.get(call.text()).write(call.bytes()));
    host.on("close", (call, answer) -> outputs.remove(call.text()).close());
    host.on("clear", (call, answer) -> clear(folder));
    host.on("done", (call, answer) -> done = true);
    host.on("fail", (call, answer) -> failure = new Failure(call.text(), call.text()));

    // The pipes move to descriptors 3 and 4, so that whatever the job's code prints goes to the container's log.
    String command =
        String.format(
            "exec %1$s/%2$s yarn-task %1$s/%3$s 3<&0 4>&1 </dev/null >&2",
            JobBundle.LINK, JobBundle.PROGRAM, JobBundle.JOB_FILE);
    process = new ProcessBuilder("/bin/sh", "-c", command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    calls = new DataInputStream(process.getInputStream());
    answers = new DataOutputStream(process.getOutputStream());
  }

  private void create(Path folder, String name) throws IOException {
    Path file = new Path(folder, new Path(null, null, name));
    outputs.put(name, file.getFileSystem(job).create(file, false));
  }

  /** Leaves the attempt an empty output folder, without the side files of a try that has failed. */
  private void clear(Path folder) throws IOException {
    FileSystem files = folder.getFileSystem(job);
    if (!files.mkdirs(folder)) throw new IOException("cannot create " + folder);
    for (FileStatus entry : files.listStatus(folder)) {
      if (!files.delete(entry.getPath(), true)) throw new IOException("cannot remove " + entry.getPath());
    }
  }

  /** Answers one call. False once the attempt has succeeded; throws if it has failed. */
  boolean serve() throws IOException {
    if (done) return false;
    if (!host.serve(calls, answers)) throw describeEnd();
    hasCalled = true;
    if (failure != null) throw failure;
    return !done;
  }

  private Failure describeEnd() throws IOException {
    try {
      int status = process.waitFor();
      if (!hasCalled) {
        Optional<String> problem = LoaderCheck.problemWith(JobBundle.LINK + "/" + JobBundle.PROGRAM);
        if (problem.isPresent()) return new Failure("refused", problem.get());
      }
      String how = status > 128 ? "signal " + (status - 128) : "exit code " + status;
      return new Failure("failed", "the worker ended with " + how);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return new Failure("failed", "the worker ended");
    }
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly();
    input.close();
  }
}
