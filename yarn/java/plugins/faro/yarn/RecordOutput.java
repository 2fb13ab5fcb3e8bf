package faro.yarn;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;

/**
 * Serialises map output records, and hands them on in batches of the frames that yarn/jni/frames.hpp describes.
 * A large record goes in pieces, so it takes none of the heap.
 */
final class RecordOutput<K, V> {
  static final int HEADER_SIZE = 3 * Integer.BYTES;
  /** Small enough that a batch is still in the CPU's cache when the native code reads it. */
  static final int BATCH_SIZE = 64 << 10;
  /** In place of a partition, it marks a piece. */
  private static final int PIECE = -1;
  /** A reduce must be able to hold its frame in one array. */
  private static final int LARGEST_RECORD = Integer.MAX_VALUE - 8 - HEADER_SIZE;

  interface Target {
    void write(ByteBuffer frames, int length) throws IOException;
  }

  private final Target target;
  private final Class<K> keyClass;
  private final Class<V> valueClass;
  private final Serializer<K> keys;
  private final Serializer<V> values;
  private final ByteBuffer direct = ByteBuffer.allocateDirect(2 * BATCH_SIZE);
  private final byte[] bytes = new byte[2 * BATCH_SIZE];
  private final ByteBuffer headers = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  /** The end of the last whole frame. A record whose serialiser throws leaves nothing behind. */
  private int whole;

  private int end;
  /** How much of the current record has gone in pieces. */
  private int sent;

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
    end = whole + HEADER_SIZE;
    sent = 0;
    keys.serialize(key);
    int keySize = sent + unsent();
    values.serialize(value);
    if (sent > 0) sendPiece();
    endFrame(partition, keySize, sent + unsent() - keySize);
    if (whole >= BATCH_SIZE || sent > 0) flush();
  }

  void flush() throws IOException {
    int length = whole;
    whole = 0;
    direct.clear();
    direct.put(bytes, 0, length);
    target.write(direct, length);
  }

  private int unsent() {
    return end - whole - HEADER_SIZE;
  }

  private void endFrame(int partition, int keySize, int valueSize) {
    headers.putInt(whole, partition);
    headers.putInt(whole + Integer.BYTES, keySize);
    headers.putInt(whole + 2 * Integer.BYTES, valueSize);
    whole = end;
  }

  private void sendPiece() throws IOException {
    int size = unsent();
    if (size > LARGEST_RECORD - sent) throw new IOException("a map output record is larger than 2 GiB");
    endFrame(PIECE, sent, size);
    sent += size;
    end = HEADER_SIZE;
    flush();
  }

  private static IOException mismatch(String side, Class<?> expected, Object given) {
    return new IOException(
        String.format(
            "Type mismatch in %s from map: expected %s, received %s",
            side, expected.getName(), given.getClass().getName()));
  }

  private final class Appender extends OutputStream {
    @Override
    public void write(int b) throws IOException {
      if (end == bytes.length) sendPiece();
      bytes[end++] = (byte) b;
    }

    @Override
    public void write(byte[] from, int offset, int length) throws IOException {
      for (int room; length > (room = bytes.length - end); offset += room, length -= room) {
        System.arraycopy(from, offset, bytes, end, room);
        end += room;
        sendPiece();
      }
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
