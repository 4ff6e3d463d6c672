package dev.pintail.testkit.history;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.Stream;

/**
 * Surroundings that must change nothing in a lake. While one is open, the JVM writes Arabic digits,
 * changes case as Turkish does, and is in a zone with an odd offset.
 */
public final class Hostility implements AutoCloseable {
  /** The model's own expressions mean the same under each of these. */
  public static final List<String> SETTINGS =
      Stream.of(
              "integer_division = true",
              "default_collation = 'nfc'",
              "default_order = 'desc'",
              "default_null_order = 'nulls_first'",
              "TimeZone = 'Pacific/Chatham'",
              "Calendar = 'buddhist'",
              "ieee_floating_point_ops = false",
              "error_on_division_by_zero = false",
              "preserve_insertion_order = false",
              "preserve_identifier_case = 'lowercase'",
              "binary_as_string = true",
              "enable_geoparquet_conversion = false",
              "old_implicit_casting = true",
              "disable_timestamptz_casts = true",
              "legacy_disable_null_type = true",
              "regex_match_operator_semantics = 'full'",
              "json_geometry_format = 'geojson'",
              "disabled_optimizers = 'filter_pushdown,expression_rewriter'",
              "explain_output = 'optimized_only'",
              "errors_as_json = false",
              "file_search_path = '/nowhere'",
              "max_expression_depth = 5",
              "parquet_metadata_cache = true",
              "partitioned_write_max_open_files = 1")
          .map(setting -> "SET " + setting)
          .toList();

  /** Each takes the name of a function that the model itself never calls. */
  public static final List<String> MACROS =
      Stream.concat(
              Stream.of(
                      "year month day hour hash count sum min max abs isfinite epoch_us typeof"
                          + " make_timestamp getvariable sha256 lower current_setting list")
                  .flatMap(names -> Stream.of(names.split(" ")))
                  .map(name -> name + "(x) AS 7"),
              Stream.of(
                  "list_transform(x, y) AS []",
                  "printf(x, y) AS 'wrong'",
                  "read_parquet(x) AS TABLE SELECT 7",
                  "parquet_schema(x) AS TABLE SELECT 7"))
          .map(macro -> "CREATE TEMP MACRO " + macro)
          .toList();

  private final Locale locale = Locale.getDefault();
  private final TimeZone zone = TimeZone.getDefault();

  public Hostility() {
    Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of("Asia/Kathmandu")));
  }

  @Override
  public void close() {
    Locale.setDefault(locale);
    TimeZone.setDefault(zone);
  }
}
