package dev.pintail.spark.internal.read;

import dev.pintail.model.ErrorCode;
import java.util.OptionalLong;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The options of a read of changes, or of a stream. */
public record ReadOptions(CaseInsensitiveStringMap given) {
  public OptionalLong startingVersion() {
    return number("startingVersion", 0);
  }

  public OptionalLong endingVersion() {
    return number("endingVersion", 0);
  }

  public OptionalLong maxSnapshotsPerTrigger() {
    return number("maxSnapshotsPerTrigger", 1);
  }

  public boolean skipsChangeCommits() {
    return given.getBoolean("skipChangeCommits", false);
  }

  private OptionalLong number(String key, long least) {
    String text = given.get(key);
    if (text == null) {
      return OptionalLong.empty();
    }
    if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The option %s must be a whole number of at least %s, not '%s'.", key, least, text);
    }
    return OptionalLong.of(Long.parseLong(text));
  }
}
