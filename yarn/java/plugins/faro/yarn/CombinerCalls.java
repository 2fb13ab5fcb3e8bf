package faro.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.Progress;

/** Runs a job's Java combiner when the native engine calls for it, on one sorted run at a time. */
final class CombinerCalls<K, V> {
  private final Task.CombinerRunner<K, V> runner;
  private final RecordOutput<K, V> output;
  // The combiner runs on the native engine's threads, which lack the task's class loader and user.
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final UserGroupInformation user = UserGroupInformation.getCurrentUser();
  /** A Streaming combiner writes from a thread of its own, which may outlive its run. */
  private final Object runLock = new Object();
  /** Null between runs. */
  private Run current;

  private CombinerCalls(JobConf job, Task.CombinerRunner<K, V> runner) throws IOException {
    this.runner = runner;
    output = new RecordOutput<>(job, (frames, length) -> NativeEngine.writeCombined(current.handle, frames, length));
  }

  /** Returns whether the job has a combiner. */
  static boolean addTo(TaskCalls task) throws IOException, ClassNotFoundException {
    TaskAttemptID attempt = TaskAttemptID.forName(task.job.get(MRJobConfig.TASK_ATTEMPT_ID));
    Counters.Counter unused = new Counters.Counter(); // The engine counts the records.
    Task.CombinerRunner<Object, Object> runner =
        Task.CombinerRunner.create(task.job, attempt, unused, task.taskReporter(), null);
    if (runner == null) return false;
    task.host.on("combine", new CombinerCalls<>(task.job, runner)::combine);
    return true;
  }

  private synchronized void combine(Message call, Message answer) throws IOException, InterruptedException {
    Run run = new Run(call.number());
    Thread.currentThread().setContextClassLoader(loader);
    PrivilegedExceptionAction<Void> action =
        () -> {
          runner.combine(new RecordInput(run::next, new Progress()), run::write);
          run.flush();
          return null;
        };
    setCurrent(run);
    try {
      user.doAs(action);
    } finally {
      setCurrent(null);
    }
  }

  private void setCurrent(Run run) {
    synchronized (runLock) {
      current = run;
    }
  }

  /** The only way to the engine's CombinerRun, which is destroyed when combine() returns. */
  private final class Run {
    final long handle;

    Run(long handle) {
      this.handle = handle;
    }

    ByteBuffer next() throws IOException {
      synchronized (runLock) {
        checkCurrent();
        return NativeEngine.nextToCombine(handle);
      }
    }

    void write(K key, V value) throws IOException {
      synchronized (runLock) {
        checkCurrent();
        output.write(key, value, 0);
      }
    }

    void flush() throws IOException {
      synchronized (runLock) {
        output.flush();
      }
    }

    private void checkCurrent() throws IOException {
      if (current != this) throw new IOException("the combiner read or wrote a record after its run had ended");
    }
  }
}
