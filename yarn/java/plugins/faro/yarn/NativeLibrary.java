package faro.yarn;

import faro.yarn.Refusal.Topic;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.MRConfig;

/** Loads libfaro_jni.so, which this jar carries with the libraries that it needs. */
final class NativeLibrary {
  private static final String SETTING = "faro.yarn.native.library";
  private static final String LIBRARY = "libfaro_jni.so";
  private static final String ARCHITECTURE = System.getProperty("os.arch").replace("amd64", "x86_64");
  static final String RESOURCES = "native/linux-" + ARCHITECTURE + "/";

  private static boolean isLoaded;

  private NativeLibrary() {}

  static synchronized void load(Configuration job) throws Refusal {
    String path = job.getTrimmed(SETTING, "");
    if (!path.isEmpty()) {
      try {
        System.load(new File(path).getAbsolutePath());
      } catch (UnsatisfiedLinkError e) {
        throw new Refusal(Topic.LIBRARY, "cannot load faro's library (" + SETTING + "): " + e.getMessage());
      }
    } else if (!isLoaded) {
      loadFromJar(job);
      isLoaded = true;
    }
  }

  /** Any one folder may be mounted noexec, read-only or full, so this tries each that a task may write. */
  private static void loadFromJar(Configuration job) throws Refusal {
    List<String> names = carriedFiles();
    List<String> causes = new ArrayList<>();
    try {
      File shared = SharedLibrary.folderOf(names);
      if (shared != null) {
        System.load(new File(shared, LIBRARY).getAbsolutePath());
        return;
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      causes.add(e.toString());
    }
    Set<String> places = new LinkedHashSet<>();
    places.add(System.getProperty("java.io.tmpdir"));
    places.add(System.getProperty("user.dir"));
    Collections.addAll(places, job.getTrimmedStrings(MRConfig.LOCAL_DIR));
    for (String place : places) {
      try {
        unpackAndLoad(names, place);
        return;
      } catch (IOException | UnsatisfiedLinkError e) {
        causes.add(e.toString());
      }
    }
    throw new Refusal(
        Topic.LIBRARY,
        String.format(
            "cannot load the library in faro's jar. Use the jar of a release package, or, if %s are all noexec,"
                + " unpack it on the nodes and set %s: %s",
            places, SETTING, String.join("; ", causes)));
  }

  private static List<String> carriedFiles() throws Refusal {
    try (InputStream list = NativeLibrary.class.getResourceAsStream(RESOURCES + "files")) {
      if (list == null) {
        throw new Refusal(
            Topic.LIBRARY, "faro's jar has no library for " + ARCHITECTURE + ": use the jar of that package");
      }
      return new BufferedReader(new InputStreamReader(list, StandardCharsets.UTF_8))
          .lines()
          .collect(Collectors.toList());
    } catch (IOException e) {
      throw new Refusal(Topic.LIBRARY, "cannot read faro's jar: " + e);
    }
  }

  static void unpack(List<String> names, File folder) throws IOException {
    // With Files.copy()'s buffer of 8 KB, this would take thousands of calls, and then the time to compile them.
    byte[] block = new byte[256 << 10];
    for (String name : names) {
      try (InputStream in = NativeLibrary.class.getResourceAsStream(RESOURCES + name);
          OutputStream out = Files.newOutputStream(new File(folder, name).toPath())) {
        for (int size; (size = in.read(block)) >= 0; ) out.write(block, 0, size);
      }
    }
  }

  private static void unpackAndLoad(List<String> names, String place) throws IOException {
    File folder = Files.createTempDirectory(Paths.get(place), "faro-native").toFile().getAbsoluteFile();
    try {
      unpack(names, folder);
      System.load(new File(folder, LIBRARY).getPath());
    } finally {
      // A loaded library stays mapped without its file. Deleting it now means that a killed task leaves no files.
      FileUtil.fullyDelete(folder);
    }
  }
}
