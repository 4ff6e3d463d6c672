package dev.pintail.spark.internal.stream;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.time.Instant;
import java.util.UUID;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.jspecify.annotations.Nullable;

/** How far a stream has read a table. Spark compares offsets by their JSON. */
final class StreamOffset extends Offset {
  /** Stands for {@link #next} before the first batch, which holds the whole table. */
  static final long WHOLE_TABLE = -1;

  final UUID table;

  /** The first snapshot that has not been read. */
  final long next;

  /** Of the snapshot before that, if one was read. A restored catalog gives its id out again. */
  final @Nullable Instant lastTime;

  StreamOffset(UUID table, long next, @Nullable Instant lastTime) {
    this.table = table;
    this.next = next;
    this.lastTime = lastTime;
  }

  static StreamOffset parse(String json) {
    JsonObject fields = JsonParser.parseString(json).getAsJsonObject();
    return new StreamOffset(
        UUID.fromString(fields.get("table").getAsString()),
        fields.get("nextSnapshot").getAsLong(),
        fields.has("lastTime") ? Instant.parse(fields.get("lastTime").getAsString()) : null);
  }

  @Override
  public String json() {
    JsonObject fields = new JsonObject();
    fields.addProperty("table", table.toString());
    fields.addProperty("nextSnapshot", next);
    if (lastTime != null) {
      fields.addProperty("lastTime", lastTime.toString());
    }
    return fields.toString();
  }
}
