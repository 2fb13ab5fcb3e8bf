import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.util.Progressable;

/** File systems that a test can stop at a chosen point: the settings test.pause and test.fail say how. */
public final class TestFileSystems {
  /** Creates the local file test.pause, and waits until the test has removed it. */
  private static void stop(Configuration conf) throws IOException {
    if (conf.getBoolean("test.fail", false)) throw new IOException("the store is out of order");
    if (conf.get("test.pause") == null) return;
    File gate = new File(conf.get("test.pause"));
    if (!gate.createNewFile()) throw new IOException(gate + " exists");
    while (gate.exists()) {
      try {
        Thread.sleep(20);
      } catch (InterruptedException e) {
        throw new IOException(e);
      }
    }
  }

  /** HDFS, which stops once it has created a job's second part. */
  public static final class Hdfs extends DistributedFileSystem {
    @Override
    public FSDataOutputStream create(
        Path path, FsPermission mode, boolean overwrite, int buffer, short copies, long block, Progressable progress)
        throws IOException {
      FSDataOutputStream file = super.create(path, mode, overwrite, buffer, copies, block, progress);
      if (path.getName().endsWith("-00001")) stop(getConf());
      return file;
    }
  }

  /**
   * The local disks as the scheme store:. Like an object store, it renames a folder one file at a time, in the
   * order of their names. It stops before a job's second part.
   */
  public static final class Store extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("store:///");
    }

    @Override
    public String getScheme() {
      return "store";
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
      if (!getFileStatus(from).isDirectory()) return super.rename(from, to);
      mkdirs(to);
      FileStatus[] entries = listStatus(from);
      Arrays.sort(entries);
      for (FileStatus entry : entries) {
        String name = entry.getPath().getName();
        if (name.endsWith("-00001")) stop(getConf());
        rename(entry.getPath(), new Path(to, name));
      }
      return delete(from, true);
    }
  }
}
