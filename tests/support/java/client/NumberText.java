import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;

/** Reads a float and a double at a time from stdin, and prints them as TextOutputFormat would. */
final class NumberText {
  public static void main(String[] argv) throws Exception {
    ByteBuffer in = ByteBuffer.wrap(System.in.readAllBytes());
    try (Writer out = new BufferedWriter(new OutputStreamWriter(System.out, StandardCharsets.US_ASCII))) {
      while (in.hasRemaining()) {
        out.write(new FloatWritable(in.getFloat()) + "\t" + new DoubleWritable(in.getDouble()) + "\n");
      }
    }
  }
}
