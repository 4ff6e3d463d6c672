package dev.pintail.model;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.value.Quantities;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The options that a lake stores, for itself, a schema or a table. */
public enum LakeOption {
  DATA_INLINING_ROW_LIMIT("The most rows that a statement keeps in the catalog instead of a file"),
  TARGET_FILE_SIZE("The size in bytes at which a writer starts another file"),
  PARQUET_COMPRESSION("The codec of new Parquet files"),
  PARQUET_COMPRESSION_LEVEL("The level of the zstd codec"),
  PARQUET_VERSION("The Parquet format version of new files"),
  PARQUET_ROW_GROUP_SIZE("The rows in a row group"),
  PARQUET_ROW_GROUP_SIZE_BYTES("The bytes in a row group"),
  HIVE_FILE_PATTERN("Whether partitions get key=value directories"),
  PER_THREAD_OUTPUT("Whether each writing thread makes a file of its own"),
  SORT_ON_INSERT("Whether inserts into a sorted table are sorted"),
  AUTO_COMPACT("Whether flush, merge and rewrite touch the table"),
  WRITE_DELETION_VECTORS("Whether DuckDB writes deletes as Puffin vectors; Pintail writes Parquet"),
  REWRITE_DELETE_THRESHOLD("The share of deleted rows from which a file is rewritten"),
  REQUIRE_COMMIT_MESSAGE("Whether every commit needs a message"),
  EXPIRE_OLDER_THAN("The age from which snapshots expire"),
  DELETE_OLDER_THAN("How long an unused file is kept before it may be deleted");

  private static final List<String> CODECS =
      List.of("uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4", "lz4_raw");

  private final String description;
  private final String key = name().toLowerCase(Locale.ROOT);

  LakeOption(String description) {
    this.description = description;
  }

  public static Optional<LakeOption> find(String key) {
    return Arrays.stream(values()).filter(option -> Names.same(option.key, key)).findFirst();
  }

  public static LakeOption named(String key) {
    return find(key)
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "Unsupported option \"%s\". The options that can be set are %s.",
                    key, Arrays.stream(values()).map(LakeOption::key).collect(joining(", "))));
  }

  public String key() {
    return key;
  }

  public String description() {
    return description;
  }

  /** Checks a value as a user gave it, and returns the form that the catalog stores. */
  public String storedForm(String value) {
    String lower = Names.fold(value.strip());
    return switch (this) {
      case DATA_INLINING_ROW_LIMIT -> integer(lower, 0, Long.MAX_VALUE);
      case PARQUET_COMPRESSION_LEVEL -> integer(lower, 0, 22);
      case PARQUET_ROW_GROUP_SIZE -> integer(lower, 1, Long.MAX_VALUE);
      case TARGET_FILE_SIZE, PARQUET_ROW_GROUP_SIZE_BYTES -> Long.toString(Quantities.bytes(value));
      case PARQUET_COMPRESSION ->
          require(CODECS.contains(lower), lower, "one of " + String.join(", ", CODECS));
      case PARQUET_VERSION ->
          "V"
              + require(List.of("1", "2", "v1", "v2").contains(lower), lower, "1 or 2")
                  .replace("v", "");
      case HIVE_FILE_PATTERN,
          PER_THREAD_OUTPUT,
          SORT_ON_INSERT,
          AUTO_COMPACT,
          WRITE_DELETION_VECTORS,
          REQUIRE_COMMIT_MESSAGE ->
          switch (lower) {
            case "true", "t", "1", "yes", "y" -> "true";
            case "false", "f", "0", "no", "n" -> "false";
            default -> throw invalid(value, "true or false");
          };
      case REWRITE_DELETE_THRESHOLD -> fraction(lower);
      case EXPIRE_OLDER_THAN, DELETE_OLDER_THAN -> {
        if (!lower.isEmpty()) {
          Quantities.before(Instant.EPOCH, value);
        }
        yield value;
      }
    };
  }

  private String integer(String text, long least, long greatest) {
    String wanted =
        greatest == Long.MAX_VALUE
            ? "a whole number of at least " + least
            : "a whole number from " + least + " to " + greatest;
    try {
      long number = Long.parseLong(text);
      return require(number >= least && number <= greatest, Long.toString(number), wanted);
    } catch (NumberFormatException e) {
      throw invalid(text, wanted);
    }
  }

  private String fraction(String text) {
    try {
      double number = Double.parseDouble(text);
      require(number >= 0 && number <= 1, text, "between 0 and 1");
      return String.format(Locale.ROOT, "%.6f", number);
    } catch (NumberFormatException e) {
      throw invalid(text, "between 0 and 1");
    }
  }

  private String require(boolean valid, String value, String wanted) {
    if (!valid) {
      throw invalid(value, wanted);
    }
    return value;
  }

  private LakeException invalid(String value, String wanted) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "The option %s must be %s, not '%s'.", key, wanted, value);
  }
}
