package faro.yarn;

import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** Picks from Hadoop's settings what faro is told. */
final class SiteSettings {
  private SiteSettings() {}

  /** What somebody chose, expanded. Null for a default of Hadoop's, so that faro's holds. */
  static String chosen(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return sources != null && sources[0].endsWith("-default.xml") ? null : conf.get(key);
  }

  static Map<String, String> of(Configuration conf) {
    Map<String, String> chosen = new TreeMap<>();
    for (Map.Entry<String, String> entry : conf) {
      String value = chosen(conf, entry.getKey());
      if (value != null) chosen.put(entry.getKey(), value);
    }
    return chosen;
  }

  /** Adds ssl-server.xml or ssl-client.xml, by `role`, if the shuffle is encrypted. */
  static Configuration withTls(Configuration conf, String role) {
    if (!conf.getBoolean("mapreduce.shuffle.ssl.enabled", false)) return conf;
    Configuration both = new Configuration(conf);
    both.addResource(conf.get("hadoop.ssl." + role + ".conf", "ssl-" + role + ".xml"));
    return both;
  }
}
