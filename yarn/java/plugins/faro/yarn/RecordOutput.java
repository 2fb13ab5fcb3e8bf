package faro.yarn;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;

/**
 * Serialises map output records, and hands them on in batches. A frame is the partition and the lengths of
 * key and value, as ints in the machine's byte order, and then the key and the value.
 */
final class RecordOutput<K, V> {
  static final int HEADER_SIZE = 3 * Integer.BYTES;
  /** Small enough that a batch is still in the CPU's cache when the native code reads it. */
  static final int BATCH_SIZE = 64 << 10;

  interface Target {
    void write(ByteBuffer frames, int length) throws IOException;
  }

  private final Target target;
  private final Class<K> keyClass;
  private final Class<V> valueClass;
  private final Serializer<K> keys;
  private final Serializer<V> values;
  private ByteBuffer direct = ByteBuffer.allocateDirect(2 * BATCH_SIZE);
  private byte[] bytes = new byte[2 * BATCH_SIZE];
  private ByteBuffer headers = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  /** The end of the last whole frame. A record whose serialiser throws leaves nothing behind. */
  private int whole;

  private int end;

  @SuppressWarnings("unchecked")
  RecordOutput(JobConf job, Target target) throws IOException {
    this.target = target;
    keyClass = (Class<K>) job.getMapOutputKeyClass();
    valueClass = (Class<V>) job.getMapOutputValueClass();
    SerializationFactory serializations = new SerializationFactory(job);
    keys = serializations.getSerializer(keyClass);
    values = serializations.getSerializer(valueClass);
    if (keys == null) throw new Refusal("io.serializations has none for " + keyClass.getName());
    if (values == null) throw new Refusal("io.serializations has none for " + valueClass.getName());
    DataOutputStream stream = new UnlockedStream(new Appender());
    keys.open(stream);
    values.open(stream);
  }

  void write(K key, V value, int partition) throws IOException {
    if (key.getClass() != keyClass) throw mismatch("key", keyClass, key);
    if (value.getClass() != valueClass) throw mismatch("value", valueClass, value);
    // A batch is flushed once it fills half of the array, so there is always room for the next header.
    int keyStart = whole + HEADER_SIZE;
    end = keyStart;
    keys.serialize(key);
    int valueStart = end;
    values.serialize(value);
    headers.putInt(whole, partition);
    headers.putInt(whole + Integer.BYTES, valueStart - keyStart);
    headers.putInt(whole + 2 * Integer.BYTES, end - valueStart);
    whole = end;
    if (whole >= BATCH_SIZE) flush();
  }

  void flush() throws IOException {
    int length = whole;
    whole = 0;
    if (length > direct.capacity()) direct = ByteBuffer.allocateDirect(bytes.length);
    direct.clear();
    direct.put(bytes, 0, length);
    target.write(direct, length);
  }

  private static IOException mismatch(String side, Class<?> expected, Object given) {
    return new IOException(
        String.format(
            "Type mismatch in %s from map: expected %s, received %s",
            side, expected.getName(), given.getClass().getName()));
  }

  private void grow(int more) throws IOException {
    long needed = (long) end + more;
    long largestArray = Integer.MAX_VALUE - 8;
    if (needed > largestArray) throw new IOException("a map output record is larger than 2 GiB");
    bytes = Arrays.copyOf(bytes, (int) Math.min(needed + needed / 4, largestArray));
    headers = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }

  private final class Appender extends OutputStream {
    @Override
    public void write(int b) throws IOException {
      if (end == bytes.length) grow(1);
      bytes[end++] = (byte) b;
    }

    @Override
    public void write(byte[] from, int offset, int length) throws IOException {
      if (length > bytes.length - end) grow(length);
      System.arraycopy(from, offset, bytes, end, length);
      end += length;
    }
  }

  /** Overrides the two methods that DataOutputStream synchronises, to avoid a lock for each record. */
  private static final class UnlockedStream extends DataOutputStream {
    UnlockedStream(OutputStream out) {
      super(out);
    }

    @Override
    public void write(int b) throws IOException {
      out.write(b);
    }

    @Override
    public void write(byte[] from, int offset, int length) throws IOException {
      out.write(from, offset, length);
    }
  }
}
