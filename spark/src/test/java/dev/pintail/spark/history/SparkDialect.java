package dev.pintail.spark.history;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Puts the statements and queries of the model's histories, which are in DuckLake's SQL, into
 * Spark's.
 */
public record SparkDialect(SparkSession session) {
  private static final Pattern RETYPE =
      Pattern.compile("ALTER TABLE (\\S+) ALTER (\\w+) SET TYPE (.*)");

  public String statement(String duckSql) {
    String sql =
        types(duckSql)
            .replaceAll(
                "CALL lake.set_option\\(('\\w+'), (\\d+)\\)",
                "CALL lake.system.set_option($1, '$2')")
            .replaceAll("CALL ducklake_(\\w+)\\('lake'(, )?", "CALL lake.system.$1(")
            .replace("CHECKPOINT lake", "CALL lake.system.checkpoint()")
            .replaceAll(
                "USING (.*) AS source\\(id, val\\)",
                "USING (SELECT * FROM $1 AS given(id, val)) AS source")
            .replace("TRUNCATE ", "TRUNCATE TABLE ")
            .replaceAll("RESET (PARTITIONED|SORTED) BY", "SET $1 BY ()")
            .replaceAll(
                "SET PARTITIONED BY \\((.*)\\)", "SET TBLPROPERTIES (partitioned_by = '$1')")
            .replaceAll("SET SORTED BY \\((.*)\\)", "SET TBLPROPERTIES (sorted_by = '$1')");
    Matcher retype = RETYPE.matcher(sql);
    if (retype.matches()) {
      DataType old = session.table(retype.group(1)).schema().apply(retype.group(2)).dataType();
      return "ALTER TABLE %s ALTER COLUMN %s"
          .formatted(
              retype.group(1), widened(retype.group(2), old, DataType.fromDDL(retype.group(3))));
    }
    return literals(sql);
  }

  /** For a probe of rows, its row id, key and row; for a count, that alone. */
  public String query(String probe) {
    return literals(probe)
        .replaceFirst(
            "SELECT \\d+, NULL::BIGINT, NULL::BIGINT, CAST\\(count\\(\\*\\) AS VARCHAR\\)",
            "SELECT count(*)")
        .replaceFirst(
            "SELECT \\d+, rowid, k, CAST.*? AS VARCHAR\\) FROM lake.table_changes\\('(\\w+)',"
                + " (\\d+), (\\d+)\\)",
            "SELECT rowid, k, struct(* EXCEPT (rowid)) FROM lake.$1.changes VERSION AS OF $3 WITH"
                + " (startingVersion = $2)")
        .replaceFirst("SELECT \\d+, rowid, k, CAST.*? AS VARCHAR\\)", "SELECT rowid, k, struct(*)")
        .replaceFirst("AT \\(VERSION => (\\d+)\\)", "VERSION AS OF $1");
  }

  /** Spark changes the type of one leaf at a time. */
  private static String widened(String path, DataType old, DataType wider) {
    if (old instanceof ArrayType list) {
      return widened(path + ".element", list.elementType(), ((ArrayType) wider).elementType());
    }
    if (old instanceof StructType struct) {
      StructField changed =
          Arrays.stream(((StructType) wider).fields())
              .filter(field -> !field.dataType().equals(struct.apply(field.name()).dataType()))
              .findFirst()
              .orElseThrow();
      return widened(
          path + "." + changed.name(), struct.apply(changed.name()).dataType(), changed.dataType());
    }
    return path + " TYPE " + wider.sql();
  }

  private static String types(String duckSql) {
    String sql =
        duckSql
            .replace("VARCHAR", "STRING")
            .replace("TIMESTAMP", "TIMESTAMP_NTZ")
            .replaceAll("(\\w+)\\[]", "ARRAY<$1>")
            .replace("DECIMAL(18, 2)", "CENTS");
    while (sql.contains("STRUCT(")) {
      sql = sql.replaceAll("STRUCT\\(([^()]*)\\)", "STRUCT<$1 >");
    }
    return sql.replace("CENTS", "DECIMAL(18, 2)");
  }

  private static String literals(String sql) {
    return sql.replaceAll("'\\d{4}-\\d\\d-\\d\\d'", "DATE $0")
        .replaceAll("'\\d{4}-\\d\\d-\\d\\d 00:00:00'", "TIMESTAMP_NTZ $0")
        .replace("{", "named_struct(")
        .replace("':", "',")
        .replace("[", "array(")
        .replaceAll("[]}]", ")");
  }
}
