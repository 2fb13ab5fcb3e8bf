import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.SortedMapWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.streaming.DumpTypedBytes;
import org.apache.hadoop.streaming.LoadTypedBytes;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.typedbytes.TypedBytesWritable;
import org.apache.hadoop.util.ToolRunner;

/**
 * Writes a SequenceFile of each Writable into the folder `types`, and then runs the Streaming jar's commands. Each
 * line of stdin is a JSON array: a file for stdin, one for stdout, and streamjob, dumptb or loadtb with its words.
 */
public final class StreamingFormats {
  private static final int[] NUMBERS = {0, 1, -1, 127, -128, 300, -30000, 1 << 20};

  private StreamingFormats() {}

  @SuppressWarnings("deprecation")
  private static Writable[] oneOfEach(int number) {
    TypedBytesWritable typed = new TypedBytesWritable();
    typed.setValue(number % 2 == 0 ? (Object) number : "text " + number);
    return new Writable[] {
      new BooleanWritable(number > 0), new ByteWritable((byte) number), new ShortWritable((short) number),
      new IntWritable(number), new LongWritable(number * 100000L), new VIntWritable(number),
      new VLongWritable(number * 100000L), new FloatWritable(number / 8f), new DoubleWritable(number * 1e5),
      NullWritable.get(), new BytesWritable(("b" + number).getBytes(StandardCharsets.UTF_8)), new Text("é " + number),
      MD5Hash.digest("" + number), new org.apache.hadoop.io.UTF8("é\0\uD83D\uDE00" + number), typed,
    };
  }

  private static SortedMapWritable<Text> sortedMap(int number) {
    SortedMapWritable<Text> map = new SortedMapWritable<>();
    if (number != 0) for (Writable value : oneOfEach(number)) map.put(new Text("k" + value.getClass().getName()), value);
    return map;
  }

  /** All have one size, since Java keeps the hash table of a larger map for the next one that it reads. */
  private static MapWritable map(int number) {
    MapWritable map = new MapWritable();
    Writable[] values = oneOfEach(number + 1);
    for (Writable key : oneOfEach(number)) map.put(key, values[(map.size() + 1) % values.length]);
    MapWritable inner = new MapWritable();
    for (String key : new String[] {"Aa", "BB", "z", "y"}) inner.put(new Text(key), new IntWritable(number));
    map.put(new Text("inner"), inner);
    map.put(new Text("empty"), new MapWritable());
    map.put(new Text("sorted"), sortedMap(number));
    return map;
  }

  private static void write(IntFunction<Writable> make) throws IOException {
    Class<?> type = make.apply(0).getClass();
    try (var writer =
        SequenceFile.createWriter(
            new Configuration(),
            SequenceFile.Writer.file(new Path("types", type.getSimpleName())),
            SequenceFile.Writer.keyClass(type),
            SequenceFile.Writer.valueClass(type))) {
      for (int number : NUMBERS) writer.append(make.apply(number), make.apply(number));
    }
  }

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < oneOfEach(0).length; i++) {
      int kind = i;
      write(number -> oneOfEach(number)[kind]);
    }
    write(StreamingFormats::map);
    write(StreamingFormats::sortedMap);
    for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
      String[] words = new ObjectMapper().readValue(line, String[].class);
      try (var in = new FileInputStream(words[0]);
          var out = new PrintStream(new FileOutputStream(words[1]))) {
        System.setIn(in);
        System.setOut(out);
        var tool =
            words[2].equals("dumptb")
                ? new DumpTypedBytes()
                : words[2].equals("loadtb") ? new LoadTypedBytes() : new StreamJob();
        if (ToolRunner.run(tool, Arrays.copyOfRange(words, 3, words.length)) != 0) {
          System.err.println("Hadoop failed on " + line);
        }
      }
    }
    System.exit(0);
  }
}
