package faro.yarn;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Lists the input of a job on one machine, by the rules that faro has for local files. FileInputFormat's own listing
 * would ask for delegation tokens, which needs a ResourceManager.
 */
final class InputListing {
  private static final int CHECKS_AT_ONCE = 16;

  private final SiteFiles site;

  InputListing(SiteFiles site) {
    this.site = site;
  }

  /**
   * Takes a glob, and two flags: whether to read subfolders, and whether to ignore them. Answers with why the glob
   * gives no input, which is empty if it does, and then with each file's path, size, block size and version.
   */
  void list(Message call, Message answer) throws IOException {
    String glob = call.text();
    boolean recursive = call.number() != 0;
    boolean ignoresSubfolders = call.number() != 0;
    Path pattern = SiteFiles.pathOf(glob);
    FileSystem files = site.of(pattern);
    try {
      FileStatus[] matches = match(files, pattern, answer);
      for (FileStatus match : matches) add(files, match, recursive, ignoresSubfolders, answer);
    } catch (Refusal e) {
      throw e;
    } catch (IOException | IllegalArgumentException e) {
      throw new Refusal("the input " + glob + " cannot be read: " + SiteFiles.reasonOf(e));
    }
  }

  private static FileStatus[] match(FileSystem files, Path pattern, Message answer) throws IOException {
    FileStatus[] matches;
    try {
      matches = files.globStatus(pattern);
    } catch (IOException e) {
      if (!SiteFiles.reasonOf(e).startsWith("Illegal file pattern")) throw e;
      answer.add("is a malformed pattern: " + SiteFiles.reasonOf(e));
      return new FileStatus[0];
    }
    if (matches == null) {
      answer.add(pattern.toUri().getScheme() != null ? "does not exist" : missingPlainPath(files, pattern));
      return new FileStatus[0];
    }
    FileStatus[] shown = withoutHidden(matches);
    if (matches.length == 0) {
      answer.add("matches no file");
    } else {
      answer.add(shown.length > 0 ? "" : "is hidden: as in Hadoop, names that start with _ or . are not read");
    }
    return shown;
  }

  private static String missingPlainPath(FileSystem files, Path path) {
    return "does not exist as " + files.makeQualified(path) + ". A local path needs file: in front.";
  }

  private static void add(
      FileSystem files, FileStatus status, boolean recursive, boolean ignoresSubfolders, Message answer)
      throws IOException {
    if (!status.isDirectory()) {
      answer.add(status.getPath(), status.getLen(), Math.max(status.getBlockSize(), 0), versionOf(status));
      return;
    }
    for (FileStatus entry : withoutHidden(files.listStatus(status.getPath()))) {
      if (!entry.isDirectory() || recursive) {
        add(files, entry, recursive, ignoresSubfolders, answer);
      } else if (!ignoresSubfolders) {
        throw new Refusal(
            "the input " + entry.getPath() + " is a folder inside an input folder. To read it, set "
                + "mapreduce.input.fileinputformat.input.dir.recursive=true.");
      }
    }
  }

  /** In the order of their paths. */
  private static FileStatus[] withoutHidden(FileStatus[] entries) {
    return Arrays.stream(entries)
        .filter(entry -> !entry.getPath().getName().startsWith("_") && !entry.getPath().getName().startsWith("."))
        .sorted()
        .toArray(FileStatus[]::new);
  }

  /** Whole seconds, since an object store may list a time more exactly than it gives it for one file. */
  private static String versionOf(FileStatus file) {
    boolean isExact = StagedOutput.isHdfs(file.getPath());
    return file.getLen() + " " + file.getModificationTime() / (isExact ? 1 : 1000);
  }

  /** Takes paths and their versions, and answers with those that have changed. */
  void findChanged(Message call, Message answer) throws Exception {
    List<Callable<String>> checks = new ArrayList<>();
    while (call.hasMore()) {
      String path = call.text();
      String version = call.text();
      checks.add(() -> hasChanged(path, version) ? path : null);
    }
    ExecutorService threads = Executors.newFixedThreadPool(CHECKS_AT_ONCE);
    try {
      for (Future<String> check : threads.invokeAll(checks)) {
        if (check.get() != null) answer.add(check.get());
      }
    } catch (ExecutionException e) {
      throw new IOException(SiteFiles.reasonOf(e.getCause()), e);
    } finally {
      threads.shutdown();
    }
  }

  /** Removal after the read did no harm, and removal before it has already failed the map. */
  private boolean hasChanged(String name, String version) throws IOException {
    Path path = SiteFiles.pathOf(name);
    try {
      return !versionOf(site.of(path).getFileStatus(path)).equals(version);
    } catch (FileNotFoundException e) {
      return false;
    }
  }
}
