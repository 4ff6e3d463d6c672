package dev.pintail.engine.internal.duckdb;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.util.Map;
import java.util.Optional;

/** Names the cause where DuckDB's Parquet reader names only its own check. */
final class ParquetErrors {
  private static final Map<String, String> CAUSES =
      Map.of(
          "MAP_KEY_VALUE requires two children",
          "The Parquet file has a map with keys but no values, which is not supported. Write the"
              + " column as a list.",
          "BYTE_STREAM_SPLIT encoding is only supported",
          "The Parquet file has decimals, half floats or fixed-length bytes in the encoding"
              + " BYTE_STREAM_SPLIT, which is not supported. Write it with another encoding.",
          "SetFallible(). Error: Map keys must be unique",
          "A map has the same key twice, which a Parquet file allows but a lake does not.",
          "Unsupported compression codec",
          "The Parquet file's compression codec is not supported, as LZO and Hadoop's LZ4 are not."
              + " Write it with Snappy, Zstandard, gzip, Brotli or LZ4_RAW.");

  private ParquetErrors() {}

  /** Empty if the engine's message is of none of these. */
  static Optional<LakeException> explain(String message) {
    return CAUSES.entrySet().stream()
        .filter(cause -> message.contains(cause.getKey()))
        .findAny()
        .map(cause -> new LakeException(ErrorCode.UNSUPPORTED, cause.getValue()));
  }
}
