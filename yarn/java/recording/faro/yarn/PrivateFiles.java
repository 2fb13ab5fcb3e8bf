package faro.yarn;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapred.JobConf;

/** Files and folders that only their owner can read, whatever the umask, on the file system of one path. */
final class PrivateFiles {
  private static final FsPermission FOLDER = new FsPermission((short) 0700);
  private static final FsPermission FILE = new FsPermission((short) 0600);

  /** Absolute, and on a local disk with its links followed. */
  final Path path;

  final FileSystem files;

  PrivateFiles(JobConf job, String name) throws IOException {
    Path given = new Path(job.getWorkingDirectory(), name);
    FileSystem found = given.getFileSystem(job);
    boolean isLocal = found instanceof LocalFileSystem;
    // The raw file system leaves no .crc files.
    files = isLocal ? ((LocalFileSystem) found).getRaw() : found;
    path = files.makeQualified(isLocal ? new Path(new File(given.toUri().getPath()).getCanonicalPath()) : given);
  }

  boolean isWithin(PrivateFiles folder) {
    for (Path above = path; above != null; above = above.getParent()) {
      if (above.equals(folder.path)) return true;
    }
    return false;
  }

  /** Null if nothing has that name. */
  FileStatus status(Path file) throws IOException {
    try {
      return files.getFileStatus(file);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  /** The folder may exist. Its missing parents get the usual mode. */
  void makeFolder(Path folder) throws IOException {
    if (!files.mkdirs(folder.getParent()) || !files.mkdirs(folder, FOLDER)) {
      throw new IOException("cannot create the folder " + folder);
    }
    files.setPermission(folder, FOLDER);
  }

  /** Creates a file in a private folder. */
  OutputStream create(Path file) throws IOException {
    OutputStream out = files.create(file, true);
    try {
      files.setPermission(file, FILE);
    } catch (IOException e) {
      out.close();
      throw e;
    }
    return out;
  }

  /** Puts a whole small file in place by a rename. Unless `replaces`, one that is there already may stay. */
  void put(Path file, byte[] content, boolean replaces) throws IOException {
    Path stage = new Path(file.getParent(), ".faro-" + UUID.randomUUID());
    makeFolder(stage);
    try {
      Path staged = new Path(stage, "new");
      try (OutputStream out = create(staged)) {
        out.write(content);
      }
      if (files.rename(staged, file)) return;
      // HDFS does not rename over a file. If the second try fails too, another task has just written it.
      if (replaces) files.delete(file, false);
      if (!files.rename(staged, file) && !files.exists(file)) throw new IOException("cannot write " + file);
    } finally {
      files.delete(stage, true);
    }
  }

  /** The content of a small file, which is empty if the file is missing. */
  byte[] read(Path file) throws IOException {
    try {
      byte[] content = new byte[(int) Math.min(files.getFileStatus(file).getLen(), 1024)];
      try (FSDataInputStream in = files.open(file)) {
        in.readFully(content);
      }
      return content;
    } catch (FileNotFoundException e) {
      return new byte[0];
    }
  }
}
