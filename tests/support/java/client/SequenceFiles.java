import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;

/**
 * Rewrites each SequenceFile of Text pairs in a folder with Hadoop's reader and writer, keeping its mode and
 * codec. Beside each new file it leaves NAME.hex, with the mode, the codec and the records that it read.
 */
final class SequenceFiles {
  private SequenceFiles() {}

  public static void main(String[] argv) throws IOException {
    Args args = new Args(argv, "SequenceFiles --from DIR --to DIR");
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    for (File file : List.of(new File(args.get("--from")).listFiles())) {
      copy(conf, file, new File(args.get("--to"), file.getName()));
    }
  }

  private static void copy(Configuration conf, File from, File to) throws IOException {
    try (var reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(new Path(from.toURI())));
        var writer = writerLike(reader, conf, to);
        var lines = Files.newOutputStream(new File(to + ".hex").toPath())) {
      CompressionCodec codec = reader.getCompressionCodec();
      String name = codec == null ? "none" : codec.getClass().getSimpleName();
      lines.write((reader.getCompressionType() + " " + name + "\n").getBytes());
      for (Text key = new Text(), value = new Text(); reader.next(key, value); ) {
        writer.append(key, value);
        Bytes.writeLine(lines, key.copyBytes(), value.copyBytes());
      }
    }
  }

  private static SequenceFile.Writer writerLike(SequenceFile.Reader reader, Configuration conf, File to)
      throws IOException {
    return SequenceFile.createWriter(
        conf,
        SequenceFile.Writer.file(new Path(to.toURI())),
        SequenceFile.Writer.keyClass(Text.class),
        SequenceFile.Writer.valueClass(Text.class),
        SequenceFile.Writer.compression(reader.getCompressionType(), reader.getCompressionCodec()));
  }
}
