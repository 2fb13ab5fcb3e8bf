package faro.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The entry points of libfaro_jni.so. A C++ exception arrives as an IOException, or as a Refusal if a setting
 * is the cause. Records are passed in RecordOutput's frames. A returned buffer is valid until the next call.
 */
final class NativeEngine {
  private NativeEngine() {}

  /** Loads the library, unless faro has no built-in equivalent of the job's codec or cipher. */
  static void prepareFor(JobConf job) throws Refusal {
    if (job.getCompressMapOutput()) {
      String codec = job.getMapOutputCompressorClass(DefaultCodec.class).getName();
      if (!codec.startsWith("org.apache.hadoop.")) {
        throw new Refusal(Refusal.Topic.CODEC, "faro has no built-in equivalent of the codec " + codec);
      }
    }
    String cipher = job.getTrimmed("hadoop.security.crypto.cipher.suite", "AES/CTR/NoPadding");
    if (job.getBoolean(MRJobConfig.MR_ENCRYPTED_INTERMEDIATE_DATA, false) && !cipher.startsWith("AES/CTR")) {
      throw new Refusal(Refusal.Topic.CIPHER, "faro has no built-in equivalent of the cipher " + cipher);
    }
    NativeLibrary.load(job);
  }

  // The native library calls these two methods to throw a Java exception.

  private static void refuse(byte[] reason) throws Refusal {
    throw new Refusal(new String(reason, StandardCharsets.UTF_8));
  }

  private static void fail(byte[] cause) throws IOException {
    throw new IOException("faro: " + new String(cause, StandardCharsets.UTF_8));
  }

  /** `runs` is MapMemory's. */
  static native long openCollector(Host host, JobComparator comparator, boolean combines, byte[] runs) throws IOException;

  static native void collect(long collector, ByteBuffer frames, int length) throws IOException;

  /** Writes file.out and its index. */
  static native void flush(long collector) throws IOException;

  static native void closeCollector(long collector);

  static native long openShuffle(Host host, JobComparator comparator, boolean combines) throws IOException;

  /** Returns when every map output has been copied, and the final merge can be read. */
  static native void fetch(long shuffle) throws IOException;

  /** Null at the end. */
  static native ByteBuffer nextMerged(long shuffle) throws IOException;

  static native void closeShuffle(long shuffle) throws IOException;

  /** Null at the end. */
  static native ByteBuffer nextToCombine(long run) throws IOException;

  static native void writeCombined(long run, ByteBuffer frames, int length) throws IOException;
}
