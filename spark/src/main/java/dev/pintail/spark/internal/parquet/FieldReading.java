package dev.pintail.spark.internal.parquet;

import dev.pintail.model.Column;
import dev.pintail.model.TypeKind;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.types.SparkValues;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;

/**
 * How one field of a file becomes a column of the table.
 *
 * @param parquet the field, as Spark's decoder should see it
 * @param decoded the type that it is decoded to
 * @param view shows the decoded values in the column's type
 */
record FieldReading(
    Type parquet, DataType decoded, Function<WritableColumnVector, ColumnVector> view) {
  private static final ParquetToSparkSchemaConverter SCHEMAS =
      new ParquetToSparkSchemaConverter(SparkDecoding.settings());

  static StructType schemaOf(Collection<FieldReading> readings) {
    List<StructField> fields = new ArrayList<>();
    for (FieldReading reading : readings) {
      fields.add(DataTypes.createStructField(reading.parquet.getName(), reading.decoded, true));
    }
    return DataTypes.createStructType(fields);
  }

  /** Works out the readings of the fields at one level of a file. */
  record Planner(FieldFinder finder, ZoneId zone) {
    /** Reads the columns that the group has, and gives the others their initial default. */
    private FieldReading struct(GroupType group, List<Column> columns, DataType shown) {
      Map<String, FieldReading> readings = new LinkedHashMap<>();
      List<Function<WritableColumnVector, ColumnVector>> views = new ArrayList<>();
      for (Column column : columns) {
        Type field = finder.find(group, column).orElse(null);
        if (field == null) {
          ColumnVector constant = ValueVector.constant(column.type(), column.initialValue());
          views.add(unused -> constant);
        } else {
          int index = readings.size();
          FieldReading reading = field(field, column);
          readings.put(field.getName(), reading);
          views.add(struct -> reading.view.apply(struct.getChild(index)));
        }
      }
      // Only a field tells whether the struct is NULL. And with a single one, an old list of
      // structs reads as a list of that field.
      int least = group.isRepetition(Repetition.REPEATED) ? 2 : 1;
      for (Type field : group.getFields()) {
        if (readings.size() < least) {
          readings.putIfAbsent(field.getName(), unused(field));
        }
      }
      return new FieldReading(
          group.withNewFields(readings.values().stream().map(FieldReading::parquet).toList()),
          schemaOf(readings.values()),
          struct ->
              new NestedVector(
                  shown,
                  struct,
                  views.stream().map(view -> view.apply(struct)).toArray(ColumnVector[]::new)));
    }

    FieldReading field(Type field, Column column) {
      // In the oldest form of a list, the element is repeated with no group around it.
      return field.isRepetition(Repetition.REPEATED) && column.type().kind() == TypeKind.LIST
          ? list(column, field, element -> element)
          : value(field, column);
    }

    private FieldReading value(Type field, Column column) {
      TypeKind kind = column.type().kind();
      if (field.getLogicalTypeAnnotation() instanceof UnknownLogicalTypeAnnotation) {
        // A writer gives this type to a column that is all NULL.
        FieldReading nulls = unused(field);
        return new FieldReading(
            nulls.parquet, nulls.decoded, stored -> ValueVector.constant(column.type(), null));
      }
      if (field.isPrimitive() == (kind.isNested() || kind == TypeKind.VARIANT)) {
        throw new ParquetDecodingException(
            "its field \"%s\" does not hold a %s".formatted(field.getName(), column.type()));
      }
      DataType shown = SparkTypes.toSpark(column.type());
      return switch (kind) {
        case STRUCT -> inside(column).struct(field.asGroupType(), column.children(), shown);
        case LIST -> list(field.asGroupType(), column);
        case MAP -> map(field.asGroupType(), column);
        case VARIANT -> new FieldReading(field, shown, vector -> vector);
        default -> leaf(StoredLeaf.of(field.asPrimitiveType()), column.type(), shown);
      };
    }

    private FieldReading leaf(StoredLeaf stored, dev.pintail.model.Type target, DataType shown) {

      if (stored.decodesAs(target)) {
        return new FieldReading(stored.parquet(), shown, vector -> vector);
      }
      return new FieldReading(
          stored.raw(),
          stored.rawSparkType(),
          raw ->
              new ValueVector(
                  shown,
                  raw::isNullAt,
                  row ->
                      SparkValues.toSpark(
                          target, stored.convert(stored.valueAt(raw, row), target, zone))));
    }

    private FieldReading list(GroupType group, Column column) {
      Type repeated = group.getType(0);
      return SCHEMAS.isElementType(repeated, group.getName())
          ? list(column, repeated, element -> group.withNewFields(element))
          : list(
              column,
              repeated.asGroupType().getType(0),
              element -> group.withNewFields(repeated.asGroupType().withNewFields(element)));
    }

    private FieldReading list(Column column, Type field, UnaryOperator<Type> enclose) {
      FieldReading element = inside(column).value(field, column.children().get(0));
      DataType shown = SparkTypes.toSpark(column.type());
      return new FieldReading(
          enclose.apply(element.parquet),
          DataTypes.createArrayType(element.decoded),
          list -> new NestedVector(shown, list, element.view.apply(list.getChild(0))));
    }

    private FieldReading map(GroupType group, Column column) {
      GroupType entry = group.getType(0).asGroupType();
      FieldReading key = inside(column).field(entry.getType(0), column.children().get(0));
      FieldReading value = inside(column).field(entry.getType(1), column.children().get(1));
      DataType shown = SparkTypes.toSpark(column.type());
      return new FieldReading(
          group.withNewFields(entry.withNewFields(key.parquet, value.parquet)),
          DataTypes.createMapType(key.decoded, value.decoded),
          map ->
              new NestedVector(
                  shown, map, key.view.apply(map.getChild(0)), value.view.apply(map.getChild(1))));
    }

    private Planner inside(Column column) {
      return new Planner(finder.inside(column), zone);
    }

    private static FieldReading unused(Type field) {
      Type raw = withoutLeafTypes(field);
      return new FieldReading(
          raw,
          SCHEMAS.convert(new MessageType("unused", raw)).apply(0).dataType(),
          vector -> vector);
    }

    private static Type withoutLeafTypes(Type field) {
      if (field.isPrimitive()) {
        return StoredLeaf.of(field.asPrimitiveType()).raw();
      }
      GroupType group = field.asGroupType();
      return group.withNewFields(
          group.getFields().stream().map(Planner::withoutLeafTypes).toList());
    }
  }
}
