package faro.yarn;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hadoop.mapred.JobConf;

/** Describes the schema of a job's AvroKey as a list of types that refer to each other by index, the key's first. */
final class AvroKeySchema {
  private final List<Schema> types = new ArrayList<>();
  private final Map<Schema, Integer> indexes = new IdentityHashMap<>();

  private AvroKeySchema(Schema key) {
    indexOf(key);
  }

  static AvroKeySchema ofNewApi(JobConf job) {
    return new AvroKeySchema(new Schema.Parser().parse(job.get("avro.serialization.key.writer.schema")));
  }

  /** In the old API, the map's output is a record of a key and a value. */
  static AvroKeySchema ofOldApi(JobConf job) {
    Schema pair = new Schema.Parser().parse(job.get("avro.map.output.schema", job.get("avro.output.schema")));
    return new AvroKeySchema(pair.getField("key").schema());
  }

  /** Adds each type's name, fixed size and number of parts, and then each part's type and direction. */
  void addTo(Message answer) {
    // The list grows as the parts are found.
    for (int i = 0; i < types.size(); i++) {
      Schema type = types.get(i);
      answer.add(type.getType().name(), type.getType() == Schema.Type.FIXED ? type.getFixedSize() : 0);
      if (type.getType() == Schema.Type.RECORD) {
        answer.add(type.getFields().size());
        for (Schema.Field field : type.getFields()) answer.add(indexOf(field.schema()), field.order().name());
        continue;
      }
      List<Schema> parts = new ArrayList<>();
      if (type.getType() == Schema.Type.UNION) parts.addAll(type.getTypes());
      if (type.getType() == Schema.Type.ARRAY) parts.add(type.getElementType());
      if (type.getType() == Schema.Type.MAP) parts.add(type.getValueType());
      answer.add(parts.size());
      for (Schema part : parts) answer.add(indexOf(part), Schema.Field.Order.ASCENDING.name());
    }
  }

  private int indexOf(Schema type) {
    if (indexes.putIfAbsent(type, types.size()) == null) types.add(type);
    return indexes.get(type);
  }
}
