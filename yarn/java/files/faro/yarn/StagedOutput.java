package faro.yarn;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** A job's output while it lies in a hidden folder beside its place, and the rename that publishes it. */
final class StagedOutput {
  private static final String MARK = "_SUCCESS";

  interface Change {
    void make() throws IOException;
  }

  /** Changes share it. Removal takes it alone, since creating a file would bring its parents back. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  private boolean isAbandoned;
  private FileSystem files;
  private Path output;
  /** Null if nothing is staged. */
  private Path staging;
  /** The folder in `staging` that becomes the output. */
  private Path result;

  static boolean isHdfs(Path path) {
    return Arrays.asList("hdfs", "webhdfs", "swebhdfs").contains(path.toUri().getScheme());
  }

  /** Makes a change to the staged files, unless they have been abandoned. */
  void change(Change change) throws IOException {
    holding(lock.readLock(), change);
  }

  /** Returns the folder to fill. */
  Path stage(FileSystem files, Path output) throws IOException {
    holding(lock.writeLock(), () -> create(files, output));
    return result;
  }

  void discard() throws IOException {
    holding(lock.writeLock(), this::remove);
  }

  /** False if the output exists. */
  boolean publish() throws IOException {
    boolean[] isPublished = {false};
    holding(lock.writeLock(), () -> isPublished[0] = moveAndClear());
    return isPublished[0];
  }

  /** Waits for a publication under way. Otherwise it removes what is staged, and allows no more changes. */
  void abandon() {
    lock.writeLock().lock();
    try {
      isAbandoned = true;
      removeOrWarn();
    } finally {
      lock.writeLock().unlock();
    }
  }

  private void holding(Lock held, Change change) throws IOException {
    held.lock();
    try {
      if (isAbandoned) throw new IOException("Hadoop's client is ending");
      change.make();
    } finally {
      held.unlock();
    }
  }

  private void create(FileSystem files, Path output) throws Refusal {
    String name = "faro-staging-" + UUID.randomUUID();
    Path folder = new Path(output.getParent(), "." + name);
    try {
      if (!files.mkdirs(new Path(folder, name))) throw new IOException("the file system gives no reason");
    } catch (IOException e) {
      throw new Refusal("cannot create the output " + output + ": " + SiteFiles.reasonOf(e));
    }
    this.files = files;
    this.output = output;
    staging = folder;
    result = new Path(folder, name);
  }

  private void remove() throws IOException {
    if (staging != null) files.delete(staging, true);
    staging = null;
  }

  private void removeOrWarn() {
    try {
      remove();
    } catch (IOException e) {
      System.err.println("faro: cannot remove " + staging + ": " + SiteFiles.reasonOf(e));
      staging = null;
    }
  }

  private boolean moveAndClear() throws IOException {
    // Behind a mount table, it is the real file system that decides.
    boolean isAtomic = isHdfs(files.resolvePath(staging));
    if (!(isAtomic ? rename() : renameWithMarkLast())) return false;
    removeOrWarn();
    return true;
  }

  /** An object store renames a folder by copying its files one by one, so others can see a part of it. */
  private boolean renameWithMarkLast() throws IOException {
    Path mark = new Path(staging, MARK);
    boolean hasMark = files.exists(new Path(result, MARK));
    if (hasMark) move(new Path(result, MARK), mark);
    FileStatus[] entries = files.listStatus(result);
    if (files.exists(output)) return false;
    try {
      if (!renameOnce()) return false;
      if (hasMark) move(mark, new Path(output, MARK));
      return true;
    } catch (IOException e) {
      withdraw(entries, e);
      throw e;
    }
  }

  /** Removes what a failed rename has copied. A folder with a mark is whole, and may be another job's. */
  private void withdraw(FileStatus[] entries, IOException cause) throws IOException {
    try {
      if (!files.exists(output) || files.exists(new Path(output, MARK))) return;
      for (FileStatus entry : entries) {
        files.delete(new Path(output, new Path(null, null, entry.getPath().getName())), true);
      }
      if (files.exists(output) && files.listStatus(output).length == 0) files.delete(output, false);
    } catch (IOException e) {
      throw new IOException(SiteFiles.reasonOf(cause) + ". A part of it may be left, without " + MARK + ".", e);
    }
  }

  private boolean rename() throws IOException {
    try {
      return renameOnce();
    } catch (IOException e) {
      // WebHDFS does not keep the class of the NameNode's exception.
      if (files.exists(result) && files.exists(output)) return false;
      throw e;
    }
  }

  /**
   * The public rename moves a folder into one that exists. The one with options refuses instead, atomically on HDFS,
   * but is protected in FileSystem. False if the output exists.
   */
  private boolean renameOnce() throws IOException {
    try {
      Method rename = FileSystem.class.getDeclaredMethod("rename", Path.class, Path.class, Options.Rename[].class);
      rename.setAccessible(true);
      rename.invoke(files, result, output, new Options.Rename[] {Options.Rename.NONE});
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof org.apache.hadoop.fs.FileAlreadyExistsException) return false;
      throw new IOException(SiteFiles.reasonOf(e.getCause()), e);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
    // Other file systems check first and rename afterwards. An output that appeared in between now holds ours.
    Path inside = new Path(output, result.getName());
    if (!files.exists(inside)) return true;
    files.delete(inside, true);
    return false;
  }

  private void move(Path from, Path to) throws IOException {
    if (!files.rename(from, to)) throw new IOException("cannot rename " + from + " to " + to);
  }
}
