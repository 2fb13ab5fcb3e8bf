package faro.yarn;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** The recording.json of a Java job. docs/formats.md describes it. */
final class JobDescription {
  private static final int VERSION = 1;

  /** No other setting is copied, since any might be a secret. recording_options.cpp lists those that faro reads. */
  private static final String[] COPIED_KEYS = {
    "mapreduce.job.output.key.class", "mapreduce.job.output.value.class",
    "mapreduce.job.output.key.comparator.class", "mapreduce.job.output.group.comparator.class",
    "mapreduce.partition.keycomparator.options", "mapreduce.map.output.key.field.separator",
    "mapreduce.map.output.compress", "mapreduce.map.output.compress.codec",
    "io.compression.codec.snappy.buffersize", "io.compression.codec.lz4.buffersize",
    "io.compression.codec.lz4.use.lz4hc", "io.compression.codec.zstd.level", "bzip2.compress.blocksize",
    "mapreduce.job.encrypted-intermediate-data", "mapreduce.output.textoutputformat.separator",
    "mapreduce.output.fileoutputformat.compress", "mapreduce.output.fileoutputformat.compress.codec",
    "mapreduce.output.fileoutputformat.compress.type", "io.seqfile.compress.blocksize",
    "mapreduce.output.basename", "stream.reduce.input", "stream.reduce.output",
    "stream.reduce.input.field.separator", "stream.reduce.output.field.separator",
    "stream.num.reduce.output.key.fields", "mapreduce.fieldsel.data.field.separator",
    "mapreduce.fieldsel.reduce.output.key.value.fields.spec", "stream.non.zero.exit.is.failure",
  };

  private JobDescription() {}

  static byte[] of(JobConf job, String jobId) {
    StringJoiner settings = new StringJoiner(",");
    settings(job).forEach((key, value) -> settings.add(quoted(key) + ":" + quoted(value)));
    String text =
        String.format(
            Locale.ROOT,
            "{\"version\":%d,\"job\":%s,\"maps\":%d,\"reduces\":%d,\"plain_part_names\":%b,\"settings\":{%s}}\n",
            VERSION, quoted(jobId), job.getNumMapTasks(), job.getNumReduceTasks(), !job.getUseNewReducer(), settings);
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static Map<String, String> settings(JobConf job) {
    Map<String, String> settings = new TreeMap<>();
    for (String key : COPIED_KEYS) settings.computeIfAbsent(key, job::get);
    settings.put(MRJobConfig.MAP_OUTPUT_KEY_CLASS, job.getMapOutputKeyClass().getName());
    settings.put(MRJobConfig.MAP_OUTPUT_VALUE_CLASS, job.getMapOutputValueClass().getName());
    String format =
        job.getTrimmed(job.getUseNewReducer() ? MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR : "mapred.output.format.class");
    if (format != null && format.endsWith(".LazyOutputFormat")) {
      settings.put("faro.output.lazy", "true");
      format = job.getTrimmed("mapreduce.output.lazyoutputformat.outputformat");
    }
    if (format != null) settings.put(MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR, format);
    return settings;
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      json.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : String.valueOf(c));
    }
    return json.append('"').toString();
  }
}
