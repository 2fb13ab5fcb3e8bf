package faro.yarn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.LocalDirAllocator;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.Reporter;

/** Answers the calls of a map task that writes an output file for the shuffle. */
abstract class MapCalls extends TaskCalls {
  /** Hadoop picks its disk at random, by free space. The output may end up under the same name on another. */
  private final Path proposed;

  private Path data;
  private Path index;

  MapCalls(JobConf job, Reporter reporter, long memory, MapOutputFile names) throws IOException {
    super(job, reporter, memory);
    proposed = Paths.get(names.getOutputFileForWrite(LocalDirAllocator.SIZE_UNKNOWN).toUri().getPath());
    host.on("map-output", this::placeOutput);
  }

  /** Lists the proposed disk first, so that the maps of a node spread over its disks. */
  @Override
  List<String> scratchFolders() throws IOException {
    List<String> folders = super.scratchFolders();
    folders.sort(Comparator.comparing(folder -> !proposed.startsWith(folder)));
    return folders;
  }

  /** The output stays on the disk where the engine found room for it. The shuffle looks in every local dir. */
  private void placeOutput(Message call, Message answer) throws IOException {
    Path chosen = localDirOf(Paths.get(call.text()));
    Path first = localDirOf(proposed);
    data = chosen == null || first == null ? proposed : chosen.resolve(first.relativize(proposed));
    index = Paths.get(data + ".index");
    Files.createDirectories(data.getParent());
    answer.add(data, index);
  }

  /** Null if `file` is in none. A worker's scratch files lie in a folder of their own, below a local dir. */
  private Path localDirOf(Path file) throws IOException {
    return scratchFolders().stream()
        .filter(file::startsWith)
        .max(Comparator.comparingInt(String::length))
        .map(Paths::get)
        .orElse(null);
  }

  /** Makes the output group-readable: the shuffle server may run as another user, in the NodeManager's group. */
  void shareOutput() throws IOException {
    for (Path file : new Path[] {data, index}) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    }
  }
}
