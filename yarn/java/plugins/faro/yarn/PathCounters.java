package faro.yarn;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.counters.CounterGroupFactory;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The counters that tell which path a task took, and why. A job fails if it has too many counters or groups, so
 * there are few, and they are added last, when the task's own are known.
 */
final class PathCounters {
  private static final Logger LOG = LoggerFactory.getLogger(PathCounters.class);

  private final JobConf job;
  private final Task task;
  private final List<String> names = new ArrayList<>();

  PathCounters(JobConf job, Task task) {
    this.job = job;
    this.task = task;
  }

  void add(String name) {
    names.add(name);
  }

  /** `tasks` is MAPS or REDUCES. */
  void addFallback(String tasks, Refusal refusal) {
    add("FALLBACK_" + tasks);
    add("FALLBACK_FOR_" + refusal.topic);
  }

  /** Call when the job's code has finished. */
  void publish() {
    try {
      // Hadoop has no public way to list a task's counters.
      Method getCounters = Task.class.getDeclaredMethod("getCounters");
      getCounters.setAccessible(true);
      Counters counters = (Counters) getCounters.invoke(task);
      if (job.getBoolean("faro.yarn.counters", true) && isFarFromLimits(counters)) {
        for (String name : names) counters.findCounter("faro", name).increment(1);
      } else {
        LOG.info("Leaving out faro's counters {}", names);
      }
    } catch (ReflectiveOperationException e) {
      LOG.warn("Leaving out faro's counters {}: {}", names, e.toString());
    }
    names.clear();
  }

  /** The limits are on all of a job's tasks together, so half is left for counters that this task lacks. */
  private boolean isFarFromLimits(Counters counters) {
    int limited = names.size();
    int groups = 1;
    for (Counters.Group group : counters) {
      if (CounterGroupFactory.isFrameworkGroup(group.getName())) continue;
      limited += group.size();
      groups++;
    }
    return limited <= limit(MRJobConfig.COUNTERS_MAX_KEY, Limits.getCountersMax()) / 2
        && groups <= limit(MRJobConfig.COUNTER_GROUPS_MAX_KEY, Limits.getGroupsMax()) / 2;
  }

  /** A task enforces the site's limit, and the application master the job's. */
  private int limit(String key, int ofSite) {
    return Math.min(ofSite, job.getInt(key, ofSite));
  }
}
