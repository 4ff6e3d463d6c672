package dev.pintail.spark.internal.write;

import dev.pintail.model.Transform;
import dev.pintail.model.Type;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.types.SparkValues;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A partition transform as a function, by which Spark shuffles and sorts the rows of a write. */
public record PartitionFunction(Transform transform, Type type) implements ScalarFunction<Long> {
  private static final Pattern NAME = Pattern.compile("(.+) of (.+)");

  /** The name holds the lake's type, which Spark's does not always tell. */
  static String nameOf(Transform transform, Type type) {
    return transform.formatName() + " of " + type.formatName();
  }

  public static Optional<UnboundFunction> find(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches()
        ? Transform.fromFormatName(parts.group(1))
            .filter(transform -> !transform.equals(Transform.IDENTITY))
            .map(transform -> new Unbound(name, transform, parts.group(2)))
        : Optional.empty();
  }

  private record Unbound(String name, Transform transform, String typeName)
      implements UnboundFunction {
    @Override
    public BoundFunction bind(StructType arguments) {
      return new PartitionFunction(
          transform,
          Type.fromFormatName(typeName, List.of())
              .orElseGet(() -> SparkTypes.toLake(arguments.apply(0).dataType())));
    }

    @Override
    public String description() {
      return "A partition value";
    }
  }

  @Override
  public @Nullable Long produceResult(InternalRow arguments) {
    Object value = SparkValues.get(arguments, 0, type);
    return value == null ? null : transform.numberOf(type, value);
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {SparkTypes.toSpark(type)};
  }

  @Override
  public DataType resultType() {
    return DataTypes.LongType;
  }

  @Override
  public String name() {
    return nameOf(transform, type);
  }

  @Override
  public String canonicalName() {
    return "pintail." + name();
  }
}
