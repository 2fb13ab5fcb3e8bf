import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator;
import org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedPartitioner;

/** Prints what Hadoop's key field classes answer for seeded random options and odd keys, a JSON object a line. */
final class KeyFieldCases {
  private static final int KEYS = 12;
  private static final int REDUCES = 1000003;
  /** One character for each byte. */
  private static final String[] PIECES = {
    "0", "0", "00", "1", "5", "5", "7", "9", "10", ".", ".", ".0", ".5", "-", "-", "+", "e", "x", " ", ":", "\0",
    "\u00c3\u00a9", "\u00ff", "\u00e2\u0082", "\u00ed\u00a0\u0080", "\u00f0\u009f\u0098\u0080"
  };

  private final Random random;

  private KeyFieldCases(int seed) {
    random = new Random(seed);
  }

  public static void main(String[] argv) throws Exception {
    Args args = new Args(argv, "KeyFieldCases --seed N --count N");
    KeyFieldCases cases = new KeyFieldCases(args.number("--seed"));
    for (int i = args.number("--count"); i > 0; i--) System.out.println(cases.next());
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String options() {
    StringBuilder options = new StringBuilder(pick("", "", "", "-n ", "-r ", "-nr ", "-rn "));
    for (int i = random.nextInt(3); i > 0; i--) {
      String field = pick("1", "1", "2", "2", "3");
      options.append(pick("-k", "-k ")).append(field).append(pick("", "", "", ".1", ".2", ".3"));
      options.append(pick("", "", "n", "r"));
      if (random.nextInt(4) > 0) {
        options.append(',').append(pick(field, field, field, "0", "1", "3"));
        options.append(pick("", "", "", ".0", ".1", ".4")).append(pick("", "n", "nr"));
      }
      options.append(' ');
    }
    return options.toString();
  }

  private Text key(String separator, int pieces) {
    List<String> fields = new ArrayList<>();
    for (int i = 1 + random.nextInt(4); i > 0; i--) {
      StringBuilder field = new StringBuilder();
      for (int j = random.nextInt(4); j > 0; j--) field.append(PIECES[random.nextInt(pieces)]);
      fields.add(field.toString());
    }
    return new Text(String.join(separator, fields).getBytes(StandardCharsets.ISO_8859_1));
  }

  /** Hadoop may look at the byte after a key, so there is one, as in its sort buffer. */
  private static int compare(RawComparator<?> comparator, Text left, Text right) throws Exception {
    byte[] first = Bytes.of(left);
    byte[] second = Bytes.of(right);
    return comparator.compare(
        Arrays.copyOf(first, first.length + 1), 0, first.length,
        Arrays.copyOf(second, second.length + 1), 0, second.length);
  }

  private String next() throws Exception {
    String options = options();
    String separator = pick(",", ",", ".", "-", "::", "0x");
    Configuration conf = new Configuration(false);
    conf.set("mapreduce.partition.keycomparator.options", options);
    conf.set("mapreduce.partition.keypartitioner.options", options);
    conf.set("mapreduce.map.output.key.field.separator", separator);
    KeyFieldBasedComparator<Text, Text> comparator = new KeyFieldBasedComparator<>();
    KeyFieldBasedPartitioner<Text, Text> partitioner = new KeyFieldBasedPartitioner<>();
    comparator.setConf(conf);
    partitioner.setConf(conf);

    int pieces = random.nextBoolean() ? PIECES.length : List.of(PIECES).indexOf("+");
    List<Text> keys = new ArrayList<>();
    for (int i = 0; i < KEYS; i++) keys.add(key(separator, pieces));
    List<String> spelled = new ArrayList<>();
    List<Integer> partitions = new ArrayList<>();
    List<String> signs = new ArrayList<>();
    for (Text key : keys) {
      spelled.add('"' + Bytes.hex(key.copyBytes()) + '"');
      partitions.add(partitioner.getPartition(key, key, REDUCES));
      StringBuilder row = new StringBuilder();
      for (Text other : keys) row.append("<=>".charAt(1 + Integer.signum(compare(comparator, key, other))));
      signs.add("\"" + row + "\"");
    }
    return String.format(
        "{\"options\": \"%s\", \"separator\": \"%s\", \"reduces\": %d, \"keys\": %s, \"partitions\": %s, \"signs\": %s}",
        options, separator, REDUCES, spelled, partitions, signs);
  }
}
