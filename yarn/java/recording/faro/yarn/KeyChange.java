package faro.yarn;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.hadoop.util.Progressable;

/**
 * Copies an encrypted map output under another key. Hadoop makes a key for each job, and again whenever its
 * application master restarts, but one key file must open all that is recorded with it.
 */
final class KeyChange {
  private static final int HEADER_SIZE = 24;
  private static final int AES_BLOCK = 16;

  private final byte[] from;
  private final byte[] to;
  private final byte[] buffer = new byte[64 << 10];

  KeyChange(byte[] from, byte[] to) {
    this.from = from;
    this.to = to;
  }

  /** Copies the next segment of `in`, which has `length` bytes with its header. */
  void copySegment(DataInputStream in, long length, OutputStream out, Progressable task) throws IOException {
    byte[] header = new byte[HEADER_SIZE];
    in.readFully(header);
    out.write(header);
    try {
      Cipher oldStream = keyStream(from, header);
      Cipher newStream = keyStream(to, header);
      for (long left = length - HEADER_SIZE; left > 0; left -= buffer.length) {
        int size = (int) Math.min(left, buffer.length);
        in.readFully(buffer, 0, size);
        out.write(newStream.update(oldStream.update(buffer, 0, size)));
        task.progress();
      }
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot encrypt the recording", e);
    }
  }

  /** A header is the segment's offset and its IV. Hadoop indexes the key stream by the position in the file. */
  private static Cipher keyStream(byte[] key, byte[] header) throws GeneralSecurityException {
    ByteBuffer fields = ByteBuffer.wrap(header);
    long position = fields.getLong() + HEADER_SIZE;
    long high = fields.getLong();
    long low = fields.getLong();
    long sum = low + position / AES_BLOCK;
    long carry = Long.compareUnsigned(sum, low) < 0 ? 1 : 0;
    byte[] counter = ByteBuffer.allocate(AES_BLOCK).putLong(high + carry).putLong(sum).array();
    Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
    cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(counter));
    cipher.update(new byte[(int) (position % AES_BLOCK)]);
    return cipher;
  }
}
