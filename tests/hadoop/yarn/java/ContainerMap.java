package org.apache.hadoop.mapred;

import java.io.DataInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.Progress;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * Writes one map's output with the paths of a YARN container, and prints the task's counters and the process's status.
 * The arguments are the number of records, and then KEY=VALUE settings. Hadoop's local runner would change the
 * folders' modes. Each value is "1", or the content of value.file.
 */
public final class ContainerMap {
  public static void main(String[] arguments) throws Exception {
    JobConf job = new JobConf();
    for (int i = 1; i < arguments.length; i++) job.set(arguments[i].split("=")[0], arguments[i].split("=")[1]);
    job.setClass("mapreduce.task.local.output.class", YarnOutputFiles.class, MapOutputFile.class);
    job.setMapOutputKeyClass(Text.class);
    MapTask task = new MapTask("", TaskAttemptID.forName(job.get("mapreduce.task.attempt.id")), 0, null, 1);
    task.setConf(job);
    Field sortPhase = MapTask.class.getDeclaredField("sortPhase");
    sortPhase.setAccessible(true);
    sortPhase.set(task, new Progress());

    @SuppressWarnings("unchecked")
    MapOutputCollector<Text, Text> collector =
        (MapOutputCollector<Text, Text>)
            ReflectionUtils.newInstance(job.getClass("mapreduce.job.map.output.collector.class", null), job);
    collector.init(new MapOutputCollector.Context(task, job, task.new TaskReporter(new Progress(), null)));
    Text value = new Text("1");
    if (job.get("value.file") != null) {
      File file = new File(job.get("value.file"));
      try (DataInputStream in = new DataInputStream(new FileInputStream(file))) {
        value.readWithKnownLength(in, (int) file.length());
      }
    }
    int records = Integer.parseInt(arguments[0]);
    for (int i = 0; i < records; i++) collector.collect(new Text("key" + i), value, 0);
    collector.flush();
    collector.close();
    System.out.println(task.getCounters());
    System.out.println(Files.readString(Path.of("/proc/self/status")));
  }
}
