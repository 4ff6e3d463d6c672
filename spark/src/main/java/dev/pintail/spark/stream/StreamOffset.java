package dev.pintail.spark.stream;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.util.UUID;
import org.apache.spark.sql.connector.read.streaming.Offset;

/** How far a stream has read a table. Spark compares offsets by their JSON. */
final class StreamOffset extends Offset {
  /** Stands for {@link #next} before the first batch, which holds the whole table. */
  static final long WHOLE_TABLE = -1;

  final UUID table;

  /** The first snapshot that has not been read. */
  final long next;

  StreamOffset(UUID table, long next) {
    this.table = table;
    this.next = next;
  }

  static StreamOffset parse(String json) {
    JsonObject fields = JsonParser.parseString(json).getAsJsonObject();
    return new StreamOffset(
        UUID.fromString(fields.get("table").getAsString()), fields.get("nextSnapshot").getAsLong());
  }

  @Override
  public String json() {
    JsonObject fields = new JsonObject();
    fields.addProperty("table", table.toString());
    fields.addProperty("nextSnapshot", next);
    return fields.toString();
  }
}
