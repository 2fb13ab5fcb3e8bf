package faro.yarn;

import org.apache.hadoop.mapred.Reporter;

/** The counters that tell which path each task took, and why. A job may have only 120, so there are few. */
final class PathCounters {
  private PathCounters() {}

  static void count(Reporter reporter, String name) {
    reporter.getCounter("faro", name).increment(1);
  }

  /** `tasks` is MAPS or REDUCES. */
  static void countFallback(Reporter reporter, String tasks, Refusal refusal) {
    count(reporter, "FALLBACK_" + tasks);
    count(reporter, "FALLBACK_FOR_" + refusal.topic);
  }
}
