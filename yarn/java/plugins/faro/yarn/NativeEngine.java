package faro.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/**
 * The entry points of libfaro_jni.so. A C++ exception arrives as an IOException, or as a Refusal if a setting
 * is the cause. Records are passed in RecordOutput's frames. A returned buffer is valid until the next call.
 */
final class NativeEngine {
  private NativeEngine() {}

  /**
   * Loads the library. faro picks a built-in equivalent of each Java class by the class's name, so this refuses
   * a job whose classes may behave differently from Hadoop's own.
   */
  static void prepareFor(JobConf job) throws Refusal {
    Class<?> key = job.getMapOutputKeyClass();
    requireHadoopClass("key class", key);
    if (new SerializationFactory(job).getSerialization(key).getClass() != WritableSerialization.class) {
      throw new Refusal("io.serializations gives " + key.getName() + " a serialization of its own");
    }
    RawComparator<?> order = job.getOutputKeyComparator();
    Class<?> comparator = order.getClass();
    requireHadoopClass("comparator", comparator);
    boolean isKeyDefault = comparator.getEnclosingClass() == key || comparator == WritableComparator.class;
    if (job.get(MRJobConfig.KEY_COMPARATOR) == null && !isKeyDefault) {
      throw new Refusal(comparator.getName() + " is registered as the comparator of " + key.getName());
    }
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

  private static void requireHadoopClass(String role, Class<?> type) throws Refusal {
    if (!type.getName().startsWith("org.apache.hadoop.")) {
      throw new Refusal("faro has no built-in equivalent of the " + role + " " + type.getName());
    }
  }

  // The native library calls these two methods to throw a Java exception.

  private static void refuse(byte[] reason) throws Refusal {
    throw new Refusal(new String(reason, StandardCharsets.UTF_8));
  }

  private static void fail(byte[] cause) throws IOException {
    throw new IOException("faro: " + new String(cause, StandardCharsets.UTF_8));
  }

  /** `runs` is MapMemory's. */
  static native long openCollector(Host host, boolean combines, byte[] runs) throws IOException;

  static native void collect(long collector, ByteBuffer frames, int length) throws IOException;

  /** Writes file.out and its index. */
  static native void flush(long collector) throws IOException;

  static native void closeCollector(long collector);

  static native long openShuffle(Host host, boolean combines) throws IOException;

  /** Returns when every map output has been copied, and the final merge can be read. */
  static native void fetch(long shuffle) throws IOException;

  /** Null at the end. */
  static native ByteBuffer nextMerged(long shuffle) throws IOException;

  static native void closeShuffle(long shuffle) throws IOException;

  /** Null at the end. */
  static native ByteBuffer nextToCombine(long run) throws IOException;

  static native void writeCombined(long run, ByteBuffer frames, int length) throws IOException;
}
