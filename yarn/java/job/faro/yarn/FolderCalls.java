package faro.yarn;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;

/** What pipes, stdout and --overwrite need of Hadoop's file systems. The C++ side is yarn/job/client_folders.hpp. */
final class FolderCalls {
  private static final int COPY_BUFFER_BYTES = 1 << 20;

  private final Supplier<Configuration> conf;
  private Path privateFolder;
  private int uploads;

  FolderCalls(Supplier<Configuration> conf, Host host) {
    this.conf = conf;
    host.on("private_folder", (call, answer) -> answer.add(privateFolder()));
    host.on("upload", this::upload);
    host.on("kind", (call, answer) -> answer.add(kindOf(status(new Path(call.text())))));
    host.on("entries", this::entries);
    host.on("first_inside", this::firstInside);
    host.on("keep_access", this::keepAccess);
    host.on("rename_to_new", this::renameToNew);
    host.on("move_file", this::moveFile);
    host.on("remove_tree", this::removeTree);
  }

  private FileSystem filesOf(Path path) throws IOException {
    return path.getFileSystem(conf.get());
  }

  /** Null if there is no such file. */
  private FileStatus status(Path path) throws IOException {
    try {
      return filesOf(path).getFileStatus(path);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  private static boolean isLocal(Path path) {
    return "file".equals(path.toUri().getScheme());
  }

  private static String kindOf(FileStatus status) {
    if (status == null) return "missing";
    Path path = status.getPath();
    if (status.isSymlink() || isLocal(path) && Files.isSymbolicLink(new File(path.toUri().getPath()).toPath())) {
      return "symbolic link";
    }
    return status.isDirectory() ? "folder" : "file";
  }

  /** It lies in the user's staging folder, which every user who can submit a job can write. */
  private Path privateFolder() throws IOException, InterruptedException {
    if (privateFolder != null) return privateFolder;
    Cluster cluster = new Cluster(conf.get());
    try {
      Path folder = new Path(JobSubmissionFiles.getStagingDir(cluster, conf.get()), "faro-" + UUID.randomUUID());
      FileSystem files = filesOf(folder);
      if (!files.mkdirs(folder, new FsPermission((short) 0700))) throw new IOException("cannot create " + folder);
      files.deleteOnExit(folder);
      privateFolder = files.makeQualified(folder);
      return privateFolder;
    } finally {
      cluster.close();
    }
  }

  private void upload(Message call, Message answer) throws IOException, InterruptedException {
    File file = new File(call.text());
    Path copy = new Path(privateFolder(), "input-" + uploads++ + "/" + file.getName());
    try (InputStream in = new FileInputStream(file);
        OutputStream out = filesOf(copy).create(copy, false)) {
      IOUtils.copyBytes(in, out, COPY_BUFFER_BYTES);
    }
    answer.add(copy);
  }

  private void entries(Message call, Message answer) throws IOException {
    Path folder = new Path(call.text());
    for (FileStatus entry : filesOf(folder).listStatus(folder)) answer.add(entry.getPath().getName(), kindOf(entry));
  }

  /** The path of `path` on the file system that really holds it, without links or ViewFs mounts. */
  private String realPath(Path path) throws IOException {
    if (isLocal(path)) return new File(path.toUri().getPath()).getCanonicalPath();
    return filesOf(path).resolvePath(path).toUri().getPath();
  }

  /**
   * Takes a folder and files, and answers with the first of those that lies in the folder, if any does. One file
   * system has many names, such as a host with or without its port, so a file is compared with the one at its path
   * in the folder.
   */
  private void firstInside(Message call, Message answer) throws IOException {
    Path folder = new Path(call.text());
    if (status(folder) == null) return;
    String start = realPath(folder) + "/";
    Map<Path, String> realParents = new HashMap<>();
    for (String name : call.texts()) {
      Path input = new Path(name);
      Path parent = input.getParent();
      if (parent == null) continue;
      if (!realParents.containsKey(parent)) realParents.put(parent, status(parent) == null ? "" : realPath(parent));
      String real = isLocal(input) ? realPath(input) : realParents.get(parent) + "/" + input.getName();
      if (!(real + "/").startsWith(start)) continue;
      FileStatus given = status(input);
      FileStatus inside = status(real.length() < start.length() ? folder : folder.suffix(real.substring(start.length() - 1)));
      if (given != null
          && inside != null
          && given.getLen() == inside.getLen()
          && given.getModificationTime() / 1000 == inside.getModificationTime() / 1000) {
        answer.add(name);
        return;
      }
    }
  }

  /** Gives a new folder the group and mode of the one that it replaces, and never wider access. */
  private void keepAccess(Message call, Message answer) throws IOException {
    Path folder = new Path(call.text());
    FileSystem files = filesOf(folder);
    FileStatus old = files.getFileStatus(new Path(call.text()));
    FileStatus fresh = files.getFileStatus(folder);
    FsPermission mode = old.getPermission();
    try {
      if (!old.getGroup().equals(fresh.getGroup())) files.setOwner(folder, null, old.getGroup());
    } catch (IOException e) {
      // The user is not in that group, so the new group gets no more permissions than "other" had.
      mode = new FsPermission(mode.getUserAction(), mode.getGroupAction().and(mode.getOtherAction()), mode.getOtherAction());
    }
    if (!mode.equals(fresh.getPermission())) files.setPermission(folder, mode);
  }

  /** Hadoop's rename would move the source into a target that is a folder. */
  private void renameToNew(Message call, Message answer) throws IOException {
    Path from = new Path(call.text());
    Path to = new Path(call.text());
    if (status(to) != null || !filesOf(from).rename(from, to)) {
      throw new IOException("cannot rename " + from + " to " + to);
    }
  }

  /** Copies and then deletes, since the target may be on another file system. */
  private void moveFile(Message call, Message answer) throws IOException {
    Path from = new Path(call.text());
    Path to = new Path(call.text());
    if (!FileUtil.copy(filesOf(from), from, filesOf(to), to, true, conf.get())) {
      throw new IOException("cannot move " + from + " to " + to);
    }
  }

  private void removeTree(Message call, Message answer) throws IOException {
    Path folder = new Path(call.text());
    if (!filesOf(folder).delete(folder, true) && status(folder) != null) {
      throw new IOException("cannot remove " + folder);
    }
  }
}
