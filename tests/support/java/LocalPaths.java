import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocalDirAllocator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.server.api.AuxiliaryLocalPathHandler;

/** Finds files in the local dirs, as a NodeManager does for the services of Hadoop 3. */
record LocalPaths(Configuration conf, LocalDirAllocator dirs) implements AuxiliaryLocalPathHandler {
  LocalPaths(Configuration conf) {
    this(conf, new LocalDirAllocator("yarn.nodemanager.local-dirs"));
  }

  @Override
  public Path getLocalPathForRead(String path) throws IOException {
    return dirs.getLocalPathToRead(path, conf);
  }

  @Override
  public Iterable<Path> getAllLocalPathsForRead(String path) throws IOException {
    return dirs.getAllLocalPathsToRead(path, conf);
  }

  @Override
  public Path getLocalPathForWrite(String path) throws IOException {
    return dirs.getLocalPathForWrite(path, conf);
  }

  @Override
  public Path getLocalPathForWrite(String path, long size) throws IOException {
    return dirs.getLocalPathForWrite(path, size, conf);
  }
}
