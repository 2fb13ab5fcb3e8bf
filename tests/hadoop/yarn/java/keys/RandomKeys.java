import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.mapred.AvroKey;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalDayTimeWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalYearMonthWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.typedbytes.TypedBytesWritable;

/** Seeded keys of the job's class. The setting keys.shape chooses among the kinds that some classes have. */
@SuppressWarnings("deprecation")
final class RandomKeys extends RandomValues {
  private final Class<?> type;
  private final String shape;
  private final int seed;
  private final Schema schema;
  private final RandomPigKeys pig;

  RandomKeys(Configuration conf, int seed) {
    super(seed);
    this.seed = seed;
    type = conf.getClass("mapreduce.map.output.key.class", null);
    shape = conf.get("keys.shape", "");
    String json = conf.get("avro.serialization.key.writer.schema");
    schema = json == null ? null : new Schema.Parser().parse(json);
    pig = type.getName().contains(".pig.") ? new RandomPigKeys(shape, seed) : null;
  }

  Object next() throws IOException {
    if (pig != null) return pig.next(type.getSimpleName());
    try {
      return switch (type.getSimpleName()) {
        case "ByteWritable" -> type.getConstructor(byte.class).newInstance((byte) integer(8));
        case "ShortWritable" -> type.getConstructor(short.class).newInstance((short) integer(16));
        case "DoubleWritable" -> type.getConstructor(double.class).newInstance(real());
        default -> named(type.getSimpleName());
      };
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  private Object named(String name) {
    return switch (name) {
      case "String" -> string();
      case "Text" -> shape.isEmpty() ? new Text(string()) : new Text(shapedBytes());
      case "BytesWritable" -> new BytesWritable(shapedBytes());
      case "TypedBytesWritable" -> new TypedBytesWritable(bytes());
      case "IntWritable" -> new IntWritable((int) integer(32));
      case "LongWritable" -> new LongWritable(integer(64));
      case "VIntWritable" -> new VIntWritable((int) integer(32));
      case "VLongWritable" -> new VLongWritable(integer(64));
      case "FloatWritable" -> new FloatWritable((float) real());
      case "BooleanWritable" -> new BooleanWritable(random.nextBoolean());
      case "NullWritable" -> NullWritable.get();
      case "MD5Hash" -> new MD5Hash(bytes(16));
      case "UTF8" -> new org.apache.hadoop.io.UTF8(new String(bytes(random.nextInt(6)), StandardCharsets.ISO_8859_1));
      case "ImmutableBytesWritable" -> new ImmutableBytesWritable(shapedBytes());
      case "HiveKey" -> new HiveKey(bytes(), 0);
      // Hive compares days and months by subtraction, which would overflow with more bits.
      case "DateWritable" -> new org.apache.hadoop.hive.serde2.io.DateWritable((int) integer(31));
      case "DateWritableV2" -> new DateWritableV2((int) integer(31));
      case "HiveIntervalYearMonthWritable" ->
          new HiveIntervalYearMonthWritable(new HiveIntervalYearMonth((int) integer(31)));
      case "HiveIntervalDayTimeWritable" ->
          new HiveIntervalDayTimeWritable(new HiveIntervalDayTime(integer(62), (int) integer(30)));
      case "HiveVarcharWritable" -> new HiveVarcharWritable(new HiveVarchar(string(), -1));
      case "HiveCharWritable" -> new HiveCharWritable(new HiveChar(string(), -1));
      case "TimestampWritable" -> {
        java.sql.Timestamp time = new java.sql.Timestamp(integer(38) * 1000);
        time.setNanos(nanoseconds());
        yield new org.apache.hadoop.hive.serde2.io.TimestampWritable(time);
      }
      case "TimestampWritableV2" -> new TimestampWritableV2(Timestamp.ofEpochSecond(integer(38), nanoseconds()));
      case "HiveDecimalWritable" -> new HiveDecimalWritable(HiveDecimal.create(decimal()));
      case "AvroKey" -> new AvroKey<>(datum(schema, 0));
      default -> throw new IllegalArgumentException(name);
    };
  }

  private byte[] shapedBytes() {
    return switch (shape) {
      case "numbers" -> ("k" + random.nextInt(1 << 30)).getBytes(StandardCharsets.UTF_8);
      case "few" -> ("k" + random.nextInt(500)).getBytes(StandardCharsets.UTF_8);
      case "fields" -> (integer(8) + "\t" + random.nextInt(99)).getBytes(StandardCharsets.UTF_8);
      case "huge" -> bytes(random.nextInt(10) == 0 ? 1_500_000 : random.nextInt(100_000));
      // A map's keys sort alike as signed bytes and as unsigned ones. Those of two maps differ in the later half.
      case "apart" -> {
        byte half = (byte) random.nextInt(2);
        byte sign = (byte) (half == 1 && seed == 2 ? -1 : 1);
        yield new byte[] {half, sign, (byte) random.nextInt(128), (byte) random.nextInt(128)};
      }
      default -> bytes();
    };
  }

  private int nanoseconds() {
    return random.nextBoolean() ? random.nextInt(3) * 1000 : Math.floorMod(integer(32), 1_000_000_000);
  }

  private BigDecimal decimal() {
    if (random.nextBoolean()) return BigDecimal.valueOf(integer(64), random.nextInt(12) - 3);
    BigInteger widest = BigInteger.TEN.pow(38).subtract(BigInteger.valueOf(1 + random.nextInt(3)));
    BigInteger digits = widest.shiftRight(random.nextBoolean() ? 0 : random.nextInt(127));
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(39));
  }

  /** With the shape "deep", a few values of a schema that refers to itself go on for a hundred levels. */
  private Object datum(Schema of, int depth) {
    return switch (of.getType()) {
      case NULL -> null;
      case BOOLEAN -> random.nextBoolean();
      case INT -> (int) integer(32);
      case LONG -> integer(64);
      case FLOAT -> (float) real();
      case DOUBLE -> real();
      case STRING -> string();
      case BYTES -> ByteBuffer.wrap(bytes());
      case FIXED -> new GenericData.Fixed(of, bytes(of.getFixedSize()));
      case ENUM -> new GenericData.EnumSymbol(of, of.getEnumSymbols().get(random.nextInt(of.getEnumSymbols().size())));
      case MAP -> Map.of(string(), datum(of.getValueType(), depth + 1));
      case UNION -> {
        boolean goesOn = shape.equals("deep") && depth > 16 && depth < 200;
        yield datum(of.getTypes().get(goesOn ? 1 : random.nextInt(of.getTypes().size())), depth + 1);
      }
      case ARRAY -> {
        List<Object> elements = new ArrayList<>();
        for (int i = random.nextInt(4); i > 0; i--) elements.add(datum(of.getElementType(), depth + 1));
        yield elements;
      }
      case RECORD -> {
        GenericData.Record record = new GenericData.Record(of);
        for (Schema.Field field : of.getFields()) record.put(field.pos(), datum(field.schema(), depth + 1));
        yield record;
      }
    };
  }
}
