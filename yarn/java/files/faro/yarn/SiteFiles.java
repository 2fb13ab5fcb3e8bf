package faro.yarn;

import java.io.IOException;
import java.net.URI;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** Finds the file system of a path, under the site's settings with a job's on top. */
final class SiteFiles {
  private volatile Configuration conf;

  /** Takes keys and values. Hadoop caches each file system with the settings that it was made with. */
  void configure(Message call) throws IOException {
    Configuration next = new Configuration();
    while (call.hasMore()) {
      String key = call.text();
      String value = call.text();
      if (!key.equals(FileSystem.FS_DEFAULT_NAME_KEY) || namesHost(value, next)) next.set(key, value);
    }
    if (conf == null) {
      UserGroupInformation.setConfiguration(next);
    } else {
      FileSystem.closeAll();
    }
    conf = next;
  }

  /**
   * A job's fs.defaultFS of file:/// or hdfs:/// only says where its plain paths are. The site's must stay, since
   * it gives hdfs:///path its NameNode.
   */
  private static boolean namesHost(String defaultFileSystem, Configuration site) {
    String name = defaultFileSystem.trim().toLowerCase(Locale.ROOT);
    if (name.isEmpty() || name.equals("local") || name.startsWith("file:")) return false;
    String scheme = FileSystem.getDefaultUri(site).getScheme();
    return !name.replaceFirst("/+$", "").equalsIgnoreCase(scheme + ":");
  }

  /** The path that a user's text means. As in faro, the scheme may be in any letter case. */
  static Path pathOf(String text) throws Refusal {
    try {
      Path path = new Path(text);
      URI uri = path.toUri();
      if (uri.getScheme() == null) return path;
      String plain = uri.getPath().isEmpty() ? "/" : uri.getPath();
      return new Path(uri.getScheme().toLowerCase(Locale.ROOT), uri.getAuthority(), plain);
    } catch (IllegalArgumentException e) {
      throw new Refusal("Hadoop's client takes no path such as " + text + ": " + reasonOf(e));
    }
  }

  Configuration settings() {
    return conf;
  }

  FileSystem of(Path path) throws Refusal {
    try {
      return path.getFileSystem(conf);
    } catch (IOException | RuntimeException | LinkageError e) {
      String reason = reasonOf(e);
      boolean lacksClass =
          e instanceof LinkageError
              || e.getCause() instanceof ClassNotFoundException
              || reason.startsWith("No FileSystem for scheme");
      String remedy = "\n  Check the scheme, and that its connector's jars are on the client's class path.";
      throw new Refusal("Hadoop's client cannot reach " + path + ": " + reason + (lacksClass ? remedy : ""));
    }
  }

  /** One line. A server's exception carries its stack trace in the later ones. */
  static String reasonOf(Throwable failure) {
    return (failure.getMessage() == null ? failure.toString() : failure.getMessage()).split("\n", 2)[0];
  }
}
