package faro.yarn;

import java.security.CodeSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the built-in equivalent of a job's sort comparator, by the comparator's exact class: a subclass may order
 * keys in any way. The answer is a family, a name and the family's options, which yarn/jni/java_order.cpp reads.
 */
final class BuiltInOrder {
  private static final Logger LOG = LoggerFactory.getLogger(BuiltInOrder.class);

  private static final String IO = "org.apache.hadoop.io.";
  private static final String HIVE = "org.apache.hadoop.hive.serde2.io.";
  private static final String PIG = "org.apache.pig.backend.hadoop.executionengine.mapReduceLayer.";
  /** The comparator of a key class that registers none. It calls the keys' compareTo(). */
  private static final String BY_OBJECTS = IO + "WritableComparator";

  /** One of faro's own key types, in its own order or in that of the comparator which the job's settings name. */
  private static final String TYPE = "type";

  private static final String SETTING = "setting";
  private static final String WRITABLE = "writable";

  /** The family and name for a comparator class, a space, and a key class. */
  private static final Map<String, String[]> WRITABLES = new HashMap<>();
  /** The names of the orders of Pig's comparators, which read any key in the same way. */
  private static final Map<String, String> PIG_ORDERS = new HashMap<>();

  static {
    for (String type : "Bytes Int Long Float Double Boolean Null".split(" ")) {
      registered(IO + type + "Writable", TYPE, IO + type + "Writable");
    }
    registered(IO + "Text", TYPE, "text");
    add(BY_OBJECTS, IO + "VIntWritable", TYPE, "vint");
    add(BY_OBJECTS, IO + "VLongWritable", TYPE, "vlong");
    add(BY_OBJECTS, "org.apache.hadoop.typedbytes.TypedBytesWritable", TYPE, "bytes");
    add(IO + "BytesWritable$Comparator", "org.apache.hadoop.typedbytes.TypedBytesWritable", TYPE, "bytes");
    add(IO + "LongWritable$DecreasingComparator", IO + "LongWritable", SETTING, "long");
    for (String api : new String[] {"mapred.lib", "mapreduce.lib.partition"}) {
      String comparator = "org.apache.hadoop." + api + ".KeyFieldBasedComparator";
      add(comparator, IO + "Text", SETTING, "text");
      add(comparator, IO + "BytesWritable", SETTING, "bytes");
    }
    registered(IO + "ByteWritable", WRITABLE, "byte");
    registered(IO + "ShortWritable", WRITABLE, "short");
    registered(IO + "MD5Hash", WRITABLE, "stored");
    registered(IO + "UTF8", WRITABLE, "after-short");

    registered("org.apache.hadoop.hbase.io.ImmutableBytesWritable", WRITABLE, "after-int");

    registered("org.apache.hadoop.hive.ql.io.HiveKey", WRITABLE, "after-int");
    registered(HIVE + "ShortWritable", WRITABLE, "short");
    add(IO + "ByteWritable$Comparator", HIVE + "ByteWritable", WRITABLE, "byte");
    add(IO + "DoubleWritable$Comparator", HIVE + "DoubleWritable", TYPE, "double");
    add(BY_OBJECTS, HIVE + "DateWritable", TYPE, "vint");
    add(BY_OBJECTS, HIVE + "DateWritableV2", TYPE, "vint");
    add(BY_OBJECTS, HIVE + "HiveIntervalYearMonthWritable", TYPE, "vint");
    add(BY_OBJECTS, HIVE + "HiveVarcharWritable", TYPE, "text");
    add(BY_OBJECTS, HIVE + "HiveCharWritable", WRITABLE, "hive-char");
    add(BY_OBJECTS, HIVE + "HiveIntervalDayTimeWritable", WRITABLE, "hive-interval");
    add(BY_OBJECTS, HIVE + "TimestampWritable", WRITABLE, "hive-timestamp");
    add(BY_OBJECTS, HIVE + "TimestampWritableV2", WRITABLE, "hive-timestamp");
    add(BY_OBJECTS, HIVE + "HiveDecimalWritable", WRITABLE, "hive-decimal");

    for (String type : "Boolean Int Long Float Double DateTime Text Bytes".split(" ")) {
      PIG_ORDERS.put(PIG + "Pig" + type + "RawComparator", type);
    }
    PIG_ORDERS.put(PIG + "PigTupleSortComparator", "Tuple");
    PIG_ORDERS.put(PIG + "PigSecondaryKeyComparator", "SecondaryKey");
    // A GROUP or JOIN only needs equal keys together, so these compare the keys as they are stored.
    for (String type : "Boolean Int Long Float Double BigInteger BigDecimal DateTime CharArray DBA Tuple".split(" ")) {
      PIG_ORDERS.put(PIG + "JobControlCompiler$Pig" + type + "WritableComparator", "stored");
    }
  }

  private BuiltInOrder() {}

  private static void add(String comparator, String key, String family, String name) {
    WRITABLES.put(comparator + " " + key, new String[] {family, name});
  }

  private static void registered(String key, String family, String name) {
    add(key + "$Comparator", key, family, name);
  }

  /** Adds nothing if there is no built-in equivalent. */
  static void describe(JobConf job, RawComparator<?> comparator, Message answer) {
    Message order = new Message();
    try {
      describeAny(job, comparator, order);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      // Another version of the library may keep its options elsewhere, and its comparator still works.
      LOG.warn("Cannot read the options of {}: {}", comparator.getClass().getName(), e.toString());
      return;
    }
    while (order.hasMore()) answer.add(order.bytes());
  }

  private static void describeAny(JobConf job, RawComparator<?> comparator, Message answer)
      throws ReflectiveOperationException {
    String name = comparator.getClass().getName();
    String pigOrder = PIG_ORDERS.get(name);
    if ("stored".equals(pigOrder)) {
      answer.add(WRITABLE, pigOrder);
    } else if (pigOrder != null) {
      answer.add("pig", pigOrder);
      answer.add(pigDirections(comparator, job.get("pig.sortOrder")));
      answer.add(pigDirections(comparator, job.get("pig.secondarySortOrder")));
    } else if (name.equals("org.apache.avro.hadoop.io.AvroKeyComparator")) {
      AvroKeySchema.ofNewApi(job).addTo(answer.add("avro", ""));
    } else if (name.equals("org.apache.avro.mapred.AvroKeyComparator")) {
      AvroKeySchema.ofOldApi(job).addTo(answer.add("avro", ""));
    } else {
      describeWritable(job, comparator, answer);
    }
  }

  private static void describeWritable(JobConf job, RawComparator<?> comparator, Message answer) {
    Class<?> key = job.getMapOutputKeyClass();
    String[] order = WRITABLES.get(comparator.getClass().getName() + " " + key.getName());
    if (order == null) return;
    Serialization<?> serialization = new SerializationFactory(job).getSerialization(key);
    if (serialization == null || serialization.getClass() != WritableSerialization.class) return;
    if (comparator.getClass() == WritableComparator.class && ((WritableComparator) comparator).getKeyClass() != key) {
      return;
    }
    answer.add(order[0], order[1], isSampleEnough(job, comparator, key, order[0]) ? 1 : 0);
  }

  /**
   * Hadoop's orders of bytes and integers have never changed, unlike those of its floating-point numbers. A task that
   * finds a change too late fails, so any later attempt checks every key.
   */
  private static boolean isSampleEnough(JobConf job, RawComparator<?> comparator, Class<?> key, String family) {
    String name = key.getName();
    boolean isReal = name.equals(IO + "FloatWritable") || name.equals(IO + "DoubleWritable");
    if (isReal || !isHadoops(key) || !isHadoops(comparator.getClass()) || family.equals(WRITABLE)) return false;
    return TaskAttemptID.forName(job.get(MRJobConfig.TASK_ATTEMPT_ID)).getId() == 0;
  }

  /** A job's jars may come first on the class path, and hold another class of the same name. */
  private static boolean isHadoops(Class<?> type) {
    CodeSource hadoop = WritableComparator.class.getProtectionDomain().getCodeSource();
    return type.getName().startsWith(IO) && Objects.equals(type.getProtectionDomain().getCodeSource(), hadoop);
  }

  /** Returns a + for each ascending column, and a - for each descending one. Only Pig can decode its setting. */
  private static String pigDirections(RawComparator<?> comparator, String setting)
      throws ReflectiveOperationException {
    if (setting == null) return "";
    ClassLoader loader = comparator.getClass().getClassLoader();
    Class<?> decoder = Class.forName("org.apache.pig.impl.util.ObjectSerializer", true, loader);
    boolean[] ascending = (boolean[]) decoder.getMethod("deserialize", String.class).invoke(null, setting);
    StringBuilder signs = new StringBuilder();
    for (int i = 0; ascending != null && i < ascending.length; i++) signs.append(ascending[i] ? '+' : '-');
    return signs.toString();
  }
}
