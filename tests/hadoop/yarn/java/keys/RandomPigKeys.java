import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.pig.backend.hadoop.DateTimeWritable;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.io.NullableBigDecimalWritable;
import org.apache.pig.impl.io.NullableBigIntegerWritable;
import org.apache.pig.impl.io.NullableBooleanWritable;
import org.apache.pig.impl.io.NullableBytesWritable;
import org.apache.pig.impl.io.NullableDateTimeWritable;
import org.apache.pig.impl.io.NullableDoubleWritable;
import org.apache.pig.impl.io.NullableFloatWritable;
import org.apache.pig.impl.io.NullableIntWritable;
import org.apache.pig.impl.io.NullableLongWritable;
import org.apache.pig.impl.io.NullableText;
import org.apache.pig.impl.io.NullableTuple;
import org.apache.pig.impl.io.PigNullableWritable;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;

/** Seeded keys of Pig's classes, from several inputs, and some null. */
final class RandomPigKeys extends RandomValues {
  private final String shape;

  RandomPigKeys(String shape, int seed) {
    super(seed);
    this.shape = shape;
    DateTimeWritable.setupAvailableZoneIds();
  }

  PigNullableWritable next(String type) throws IOException {
    PigNullableWritable key =
        switch (type) {
          case "NullableBooleanWritable" -> new NullableBooleanWritable(random.nextBoolean());
          case "NullableIntWritable" -> new NullableIntWritable((int) integer(32));
          case "NullableLongWritable" -> new NullableLongWritable(integer(64));
          case "NullableFloatWritable" -> new NullableFloatWritable((float) real());
          case "NullableDoubleWritable" -> new NullableDoubleWritable(number());
          case "NullableBigIntegerWritable" -> new NullableBigIntegerWritable(BigInteger.valueOf(integer(64)));
          case "NullableBigDecimalWritable" -> new NullableBigDecimalWritable(BigDecimal.valueOf(integer(64), 3));
          case "NullableDateTimeWritable" -> new NullableDateTimeWritable(time());
          case "NullableText" -> new NullableText(string());
          case "NullableBytesWritable" ->
              new NullableBytesWritable(random.nextBoolean() ? new DataByteArray(bytes()) : field(0));
          case "NullableTuple" -> new NullableTuple(tuple(shape.startsWith("pairs") ? 2 : tupleSize(), 0));
          default -> throw new IllegalArgumentException(type);
        };
    key.setNull(random.nextInt(20) == 0);
    key.setIndex((byte) (random.nextInt(3) | (shape.endsWith("queries") ? PigNullableWritable.mqFlag : 0)));
    return key;
  }

  /** Pig's order of doubles contradicts itself over a NaN. */
  private double number() {
    double value = real();
    return Double.isNaN(value) && !shape.equals("nan") ? 0 : value;
  }

  private DateTime time() {
    return new DateTime(integer(48), DateTimeZone.forOffsetHours(random.nextInt(3)));
  }

  /** From 10 fields on, and from 255 on, the size is stored in other ways. */
  private int tupleSize() {
    if (shape.equals("wide") && random.nextInt(10) == 0) return (random.nextInt(9) == 0 ? 254 : 9) + random.nextInt(3);
    return random.nextInt(4);
  }

  private Tuple tuple(int size, int depth) throws IOException {
    Tuple tuple = TupleFactory.getInstance().newTuple(size);
    for (int i = 0; i < size; i++) tuple.set(i, i < size - 3 ? (Object) 1 : field(depth));
    return tuple;
  }

  private Object field(int depth) throws IOException {
    if (shape.equals("decimals") && random.nextInt(500) == 0) return BigDecimal.valueOf(integer(16), 1);
    return switch (random.nextInt(depth < 2 ? 14 : 11)) {
      case 0, 1 -> null;
      case 2 -> random.nextBoolean();
      case 3 -> (byte) integer(8);
      case 4 -> (int) integer(32);
      case 5 -> integer(64);
      case 6 -> (float) real();
      case 7 -> real();
      case 8 -> time();
      case 9 -> new DataByteArray(bytes());
      case 10 -> string();
      default -> tuple(tupleSize(), depth + 1);
    };
  }
}
