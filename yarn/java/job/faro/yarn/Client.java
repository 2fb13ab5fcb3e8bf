package faro.yarn;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TIPStatus;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.ShutdownHookManager;

/**
 * The main class that faro runs with `hadoop jar` to submit and watch a job, or to serve the files of a job on one
 * machine. It answers faro's calls until their pipe is closed. When the JVM shuts down, for whatever reason, it kills
 * a job that is still running, and removes an output that is only staged.
 */
public final class Client {
  private static final int EVENTS_PER_CALL = 100;

  private final Host host = new Host();
  private final FileServer files = new FileServer(host);
  private JobPlan plan;
  private Job job;
  private int eventsSeen;

  private Client() {
    host.on("site", (call, answer) -> SiteSettings.of(new JobConf()).forEach(answer::add));
    host.on("begin", this::begin);
    host.on("configure", (call, answer) -> plan.configure(call));
    host.on("list", (call, answer) -> plan.list(call, answer));
    host.on("locate", this::locate);
    host.on("delete", this::delete);
    host.on("submit", this::submit);
    host.on("poll", this::poll);
    host.on("kill", (call, answer) -> job.killJob());
    host.on("counters", (call, answer) -> addCounters(job.getCounters(), answer));
    host.on("tasks", this::describeTasks);
    new FolderCalls(() -> plan.job, host);
  }

  /** The arguments name the pipes for calls and for answers. Hadoop's scripts may print to stdout. */
  public static void main(String[] arguments) throws IOException {
    Client client = new Client();
    ShutdownHookManager.get().addShutdownHook(client::abandon, FileSystem.SHUTDOWN_HOOK_PRIORITY + 100);
    ShutdownHookManager.get().addShutdownHook(client.files::abandon, FileSystem.SHUTDOWN_HOOK_PRIORITY + 99);
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(arguments[0])));
        DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(new FileOutputStream(arguments[1])))) {
      while (client.host.serve(in, out)) continue;
    } finally {
      // A shutdown hook gets only 30 seconds, and an object store may need longer to finish a rename.
      client.files.abandon();
    }
    System.exit(0);
  }

  private void begin(Message call, Message answer) {
    plan = new JobPlan();
    new InputCalls(plan.job, host);
    new RecordingCalls(plan.job, host);
  }

  private void locate(Message call, Message answer) throws IOException {
    Path path = new Path(call.text());
    FileSystem files = path.getFileSystem(plan.job);
    answer.add(files.makeQualified(path), files.exists(path) ? 1 : 0);
  }

  /** Deletes a folder. One that is not empty is deleted only if the call asks for a recursive delete. */
  private void delete(Message call, Message answer) throws IOException {
    Path path = new Path(call.text());
    boolean recursive = call.number() != 0;
    FileSystem files = path.getFileSystem(plan.job);
    if (recursive || files.exists(path) && files.listStatus(path).length == 0) files.delete(path, recursive);
  }

  private synchronized void submit(Message call, Message answer) throws Exception {
    JobPlan completed = new JobPlan(plan);
    boolean isSample = call.number() != 0;
    boolean toleratesFailures = call.number() != 0;
    if (isSample) completed.makeSample(toleratesFailures);
    completed.complete(call);
    Job submitted = Job.getInstance(completed.job);
    submitted.submit();
    job = submitted;
    eventsSeen = 0;
    answer.add(job.getJobID());
  }

  /** Answers with the job's state, and the attempts that have ended since the last call. */
  private void poll(Message call, Message answer) throws IOException, InterruptedException {
    JobStatus status = job.getStatus();
    answer.add(status.getState(), status.getFailureInfo());
    answer.add((long) (status.getMapProgress() * 1e6), (long) (status.getReduceProgress() * 1e6));
    TaskCompletionEvent[] events;
    do {
      events = job.getTaskCompletionEvents(eventsSeen, EVENTS_PER_CALL);
      eventsSeen += events.length;
      for (TaskCompletionEvent event : events) {
        boolean succeeded = event.getStatus() == TaskCompletionEvent.Status.SUCCEEDED;
        String[] diagnostics = succeeded ? new String[0] : job.getTaskDiagnostics(event.getTaskAttemptId());
        answer.add(event.getTaskAttemptId(), event.getStatus(), event.getTaskRunTime());
        answer.add((Object[]) Worker.Failure.in(diagnostics));
      }
    } while (events.length > 0);
  }

  /** Answers with each successful attempt: its start and end, in milliseconds after the job's, and counters. */
  private void describeTasks(Message call, Message answer) throws IOException, InterruptedException {
    long start = job.getStartTime();
    for (TaskType type : new TaskType[] {TaskType.MAP, TaskType.REDUCE}) {
      for (TaskReport task : job.getTaskReports(type)) {
        if (task.getCurrentStatus() != TIPStatus.COMPLETE) continue;
        answer.add(task.getSuccessfulTaskAttemptId(), task.getStartTime() - start, task.getFinishTime() - start);
        addCounters(task.getTaskCounters(), answer);
      }
    }
  }

  private static void addCounters(Counters counters, Message answer) {
    answer.add(counters == null ? 0 : counters.countCounters());
    if (counters == null) return;
    for (CounterGroup group : counters) {
      for (Counter counter : group) answer.add(group.getName(), counter.getName(), counter.getValue());
    }
  }

  /** Kills the job. Synchronised, so that it waits for a submission under way and then kills that job. */
  private synchronized void abandon() {
    try {
      if (job != null && !job.isComplete()) job.killJob();
    } catch (IOException e) {
      System.err.println("faro: cannot kill " + job.getJobID() + ": " + e);
    }
  }
}
