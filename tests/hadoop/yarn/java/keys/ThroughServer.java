import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.mapred.AMFeedback;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.JobID;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.MapTaskCompletionEventsUpdate;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ShuffleConsumerPlugin;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.apache.hadoop.mapred.TaskID;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.security.token.JobTokenSecretManager;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Runs NativeShuffle in the local runner as it runs on a cluster. It links the maps' outputs into the folder of a
 * shuffle server's job, and stands in for the application master. The settings server.* describe that job.
 */
public final class ThroughServer<K, V> implements ShuffleConsumerPlugin<K, V> {
  private static final AtomicInteger ATTEMPTS = new AtomicInteger();

  private Context<K, V> local;
  private ShuffleConsumerPlugin<K, V> shuffle;

  @Override
  public void init(Context<K, V> context) {
    local = context;
  }

  @Override
  @SuppressWarnings("unchecked")
  public RawKeyValueIterator run() throws IOException, InterruptedException {
    JobConf job = new JobConf(local.getJobConf());
    JobID id = JobID.forName(job.get("server.job"));
    TaskID task = new TaskID(id, TaskType.REDUCE, local.getReduceTask().getPartition());
    TaskAttemptID reduce = new TaskAttemptID(task, job.getInt("server.reduce.attempt", 0));
    job.set("mapreduce.task.attempt.id", reduce.toString());
    job.setNumMapTasks(local.getLocalMapFiles().size());
    byte[] secret = job.get("server.secret").getBytes(StandardCharsets.UTF_8);
    local.getReduceTask().setShuffleSecret(JobTokenSecretManager.createSecretKey(secret));

    shuffle = (ShuffleConsumerPlugin<K, V>) ReflectionUtils.newInstance(job.getClass("server.shuffle", null), job);
    shuffle.init(new Context<>(
        reduce, job, local.getLocalFS(), umbilical(publish(job, id)), local.getLocalDirAllocator(),
        local.getReporter(), local.getCodec(), local.getCombinerClass(), local.getCombineCollector(),
        local.getSpilledRecordsCounter(), local.getReduceCombineInputCounter(), local.getShuffledMapsCounter(),
        local.getReduceShuffleBytes(), local.getFailedShuffleCounter(), local.getMergedMapOutputsCounter(),
        local.getStatus(), local.getCopyPhase(), local.getMergePhase(), local.getReduceTask(),
        local.getMapOutputFile(), null));
    return shuffle.run();
  }

  @Override
  public void close() {
    shuffle.close();
  }

  private List<TaskCompletionEvent> publish(JobConf job, JobID id) throws IOException {
    List<TaskCompletionEvent> events = new ArrayList<>();
    int attempt = ATTEMPTS.getAndIncrement();
    for (MapOutputFile output : local.getLocalMapFiles().values()) {
      int number = events.size();
      TaskAttemptID map = new TaskAttemptID(new TaskID(id, TaskType.MAP, number), attempt);
      Path folder = Files.createDirectories(Path.of(job.get("server.outputs"), map.toString()));
      String data = output.getOutputFile().toUri().getPath();
      Files.createLink(folder.resolve("file.out"), Path.of(data));
      Files.createLink(folder.resolve("file.out.index"), Path.of(data + ".index"));
      events.add(new TaskCompletionEvent(
          number, map, number, true, TaskCompletionEvent.Status.SUCCEEDED, job.get("server.url")));
    }
    return events;
  }

  private static TaskUmbilicalProtocol umbilical(List<TaskCompletionEvent> events) {
    Class<?>[] interfaces = {TaskUmbilicalProtocol.class};
    return (TaskUmbilicalProtocol) Proxy.newProxyInstance(
        ThroughServer.class.getClassLoader(), interfaces, (self, method, arguments) -> {
          if (method.getName().equals("getMapCompletionEvents")) {
            List<TaskCompletionEvent> unseen = events.subList((int) arguments[1], events.size());
            return new MapTaskCompletionEventsUpdate(unseen.toArray(new TaskCompletionEvent[0]), false);
          }
          AMFeedback feedback = new AMFeedback();
          feedback.setTaskFound(true);
          return feedback;
        });
  }
}
