package dev.pintail.s3.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A bucket, and a key in it. Nothing in a key is decoded. */
public record S3Path(String bucket, String key) {
  private static final Pattern FORM =
      Pattern.compile("s3[an]?://([\\w.-]+)(?:/(.*))?", Pattern.DOTALL);

  private static final int MAX_KEY_BYTES = 1_024;

  public static S3Path parse(String path) {
    Matcher parts = FORM.matcher(path);
    if (!parts.matches() || Names.fold(path).contains("?s3_")) {
      // The path may hold keys, as DuckDB allows.
      throw ErrorCode.INVALID_ARGUMENT.error(
          "An S3 path must have the form s3://bucket/key. Give credentials with CREATE SECRET.");
    }
    return new S3Path(parts.group(1), requireNonNullElse(parts.group(2), ""));
  }

  boolean isStorable() {
    return !key.isEmpty() && key.getBytes(UTF_8).length <= MAX_KEY_BYTES;
  }

  void requireStorable() {
    if (!isStorable()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot write \"%s\": a key in S3 must have 1 to %s bytes.", this, MAX_KEY_BYTES);
    }
  }

  @Override
  public String toString() {
    return "s3://" + bucket + "/" + key;
  }
}
