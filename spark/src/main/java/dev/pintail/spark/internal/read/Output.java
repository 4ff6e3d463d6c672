package dev.pintail.spark.internal.read;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Column;
import dev.pintail.spark.internal.types.SparkTypes;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * One column of a scan's result: either a table's column, perhaps with only some fields, or a fact.
 */
public record Output(String name, @Nullable Column column, @Nullable RowFact fact)
    implements Serializable {
  public static Output of(Column column) {
    return new Output(column.name(), column, null);
  }

  public static Output of(RowFact fact) {
    return new Output(fact.columnName(), null, fact);
  }

  /** The columns, and then the facts. */
  public static List<Output> all(List<Column> columns, List<RowFact> facts) {
    return Stream.concat(columns.stream().map(Output::of), facts.stream().map(Output::of)).toList();
  }

  public static StructType schemaOf(List<Output> outputs) {
    return DataTypes.createStructType(outputs.stream().map(Output::field).toList());
  }

  static List<Column> columnsOf(List<Output> outputs) {
    return outputs.stream().map(Output::column).filter(Objects::nonNull).toList();
  }

  /** Those that Spark asks for. Of two with one name, the first counts. */
  static List<Output> choose(List<Output> offered, StructType wanted) {
    Map<String, Output> byName = new HashMap<>();
    offered.forEach(output -> byName.putIfAbsent(output.name, output));
    return Arrays.stream(wanted.fields())
        .map(field -> requireNonNull(byName.get(field.name())).prunedTo(field.dataType()))
        .toList();
  }

  private Output prunedTo(DataType type) {
    return column == null ? this : of(SparkTypes.prune(column, type));
  }

  private StructField field() {
    return column != null
        ? SparkTypes.fieldOf(column)
        : DataTypes.createStructField(
            name, SparkTypes.toSpark(requireNonNull(fact).type()), fact.isNullable());
  }
}
