package dev.pintail.spark.internal.write;

import dev.pintail.model.ErrorCode;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A batch write that says who makes it and which of theirs it is, so that a repeat is dropped. */
record NumberedWrite(String writer, long batch) {
  /** Null unless the options name one. */
  static @Nullable NumberedWrite of(CaseInsensitiveStringMap options, Target target) {
    String writer = options.get("txnAppId");
    String batch = options.get("txnVersion");
    if (writer == null && batch == null) {
      return null;
    }
    if (writer == null || batch == null || !batch.matches("\\d{1,18}")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The options txnAppId and txnVersion go together, and txnVersion is a whole number.");
    }
    if (target.isStaged()) {
      throw ErrorCode.UNSUPPORTED.error(
          "The option txnAppId is not supported for a write that creates or replaces its table."
              + " Create the table first.");
    }
    return new NumberedWrite(writer, Long.parseLong(batch));
  }
}
