package faro.yarn;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.util.List;
import java.util.jar.JarEntry;
import org.apache.hadoop.fs.FileUtil;

/**
 * The copy of the jar's libraries that an application's tasks share on one node, since unpacking them takes longer
 * than a small task's sort. It lies in the application's local dir, which is its user's own, and which YARN removes.
 */
final class SharedLibrary {
  private SharedLibrary() {}

  /** The folder with these files, unpacked now if need be. Null outside YARN, or if that folder is damaged. */
  static File folderOf(List<String> names) throws IOException {
    String localDirs = System.getenv("LOCAL_DIRS");
    if (localDirs == null || System.getenv("CONTAINER_ID") == null) return null;
    // A node's jar may be replaced while the application runs.
    long version = 0;
    for (String name : names) version = version * 31 + entry(name).getCrc();
    File folder = new File(localDirs.split(",")[0], "faro-native-" + Long.toHexString(version));
    if (!folder.exists()) {
      File partial = Files.createTempDirectory(folder.getParentFile().toPath(), "faro-native").toFile();
      try {
        NativeLibrary.unpack(names, partial);
        // This fails if another task was first, whose copy is as good.
        partial.renameTo(folder);
      } finally {
        FileUtil.fullyDelete(partial);
      }
    }
    // A power cut may have cut a file short, and loading that would crash the JVM.
    for (String name : names) {
      if (new File(folder, name).length() != entry(name).getSize()) return null;
    }
    return folder;
  }

  private static JarEntry entry(String name) throws IOException {
    URL url = NativeLibrary.class.getResource(NativeLibrary.RESOURCES + name);
    URLConnection connection = url == null ? null : url.openConnection();
    if (!(connection instanceof JarURLConnection)) throw new IOException(name + " is not in a jar");
    return ((JarURLConnection) connection).getJarEntry();
  }
}
