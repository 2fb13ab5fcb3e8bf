package faro.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.Progress;

/** Reads batches of RecordOutput's frames as Hadoop's serialised records. */
final class RecordInput implements RawKeyValueIterator {
  interface Source {
    /** Null at the end, and from then on. */
    ByteBuffer next() throws IOException;
  }

  private final Source source;
  private final Progress progress;
  private final DataInputBuffer key = new DataInputBuffer();
  private final DataInputBuffer value = new DataInputBuffer();
  private byte[] bytes = new byte[0];
  private ByteBuffer headers;
  /** A batch stays here if there is no heap for its copy, since the reducer may catch that error and go on. */
  private ByteBuffer frames;

  private int position;
  private int end;

  RecordInput(Source source, Progress progress) {
    this.source = source;
    this.progress = progress;
  }

  @Override
  public boolean next() throws IOException {
    if (position == end && !refill()) return false;
    int keyLength = headers.getInt(position + Integer.BYTES);
    int valueLength = headers.getInt(position + 2 * Integer.BYTES);
    position += RecordOutput.HEADER_SIZE;
    key.reset(bytes, position, keyLength);
    value.reset(bytes, position + keyLength, valueLength);
    position += keyLength + valueLength;
    return true;
  }

  private boolean refill() throws IOException {
    if (frames == null) frames = source.next();
    if (frames == null) return false;
    int size = frames.remaining();
    if (size > bytes.length) {
      headers = ByteBuffer.wrap(new byte[Math.max(size, 2 * RecordOutput.BATCH_SIZE)]).order(ByteOrder.nativeOrder());
      bytes = headers.array();
    }
    frames.get(bytes, 0, size);
    frames = null;
    position = 0;
    end = size;
    return true;
  }

  @Override
  public DataInputBuffer getKey() {
    return key;
  }

  @Override
  public DataInputBuffer getValue() {
    return value;
  }

  @Override
  public Progress getProgress() {
    return progress;
  }

  @Override
  public void close() {}
}
