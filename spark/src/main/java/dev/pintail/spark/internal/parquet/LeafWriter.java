package dev.pintail.spark.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import dev.pintail.spark.internal.types.SparkValues;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** Writes the values of one leaf column of a file, as {@link ParquetSchema} lays it out. */
final class LeafWriter extends ValueWriter {
  private final Column column;
  private final Type type;
  private final ColumnDescriptor descriptor;
  private final int level;
  private @Nullable ColumnWriter out;

  // Parquet's own bounds take in NaN, which the format's leave out.
  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;
  private boolean holdsNan;

  LeafWriter(Column column, ColumnDescriptor descriptor) {
    this.column = column;
    this.type = column.type();
    this.descriptor = descriptor;
    this.level = descriptor.getMaxDefinitionLevel();
  }

  @Override
  void startRowGroup(ColumnWriteStore store) {
    out = store.getColumnWriter(descriptor);
  }

  @Override
  void writeNull(int repetition, int definition) {
    requireNonNull(out).writeNull(repetition, definition);
  }

  @Override
  void write(SpecializedGetters from, int index, int repetition) {
    ColumnWriter to = requireNonNull(out);
    if (from.isNullAt(index)) {
      to.writeNull(repetition, level - 1);
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> to.write(from.getBoolean(index), repetition, level);
      case INT8 -> to.write(from.getByte(index), repetition, level);
      case INT16 -> to.write(from.getShort(index), repetition, level);
      case INT32, DATE -> to.write(from.getInt(index), repetition, level);
      case INT64, TIMESTAMP, TIMESTAMPTZ -> to.write(from.getLong(index), repetition, level);
      case FLOAT32 -> {
        float value = from.getFloat(index);
        note(value);
        to.write(value, repetition, level);
      }
      case FLOAT64 -> {
        double value = from.getDouble(index);
        note(value);
        to.write(value, repetition, level);
      }
      case DECIMAL ->
          writeDecimal(to, from.getDecimal(index, type.precision(), type.scale()), repetition);
      case VARCHAR -> to.write(text(from.getUTF8String(index)), repetition, level);
      case BLOB -> to.write(Binary.fromReusedByteArray(from.getBinary(index)), repetition, level);
      default -> writeMapped(to, requireNonNull(SparkValues.get(from, index, type)), repetition);
    }
  }

  @Override
  void addStats(List<BlockMetaData> blocks, Map<Long, ColumnStats> into) {
    ColumnStats stats = FooterStats.of(blocks, ColumnPath.get(descriptor.getPath()), type);
    if (type.kind().isFloat()) {
      boolean bounded = least <= greatest;
      stats =
          new ColumnStats(
              stats.sizeBytes(),
              stats.valueCount(),
              stats.nullCount(),
              bounded ? floatText(least) : null,
              bounded ? floatText(greatest) : null,
              holdsNan,
              null);
    }
    into.put(column.id(), stats);
  }

  private void note(double value) {
    holdsNan |= Double.isNaN(value);
    least = value < least ? value : least;
    greatest = value > greatest ? value : greatest;
  }

  private String floatText(double value) {
    return ValueText.format(
        type, type.kind() == TypeKind.FLOAT32 ? (Object) (float) value : (Object) value);
  }

  private void writeDecimal(ColumnWriter to, Decimal value, int repetition) {
    switch (descriptor.getPrimitiveType().getPrimitiveTypeName()) {
      case INT32 -> to.write((int) value.toUnscaledLong(), repetition, level);
      case INT64 -> to.write(value.toUnscaledLong(), repetition, level);
      default -> {
        BigInteger unscaled = value.toJavaBigDecimal().setScale(type.scale()).unscaledValue();
        to.write(wide(unscaled), repetition, level);
      }
    }
  }

  /**
   * For the types that Spark shows as another, whose values have been checked on their way back.
   */
  private void writeMapped(ColumnWriter to, Object value, int repetition) {
    TypeKind kind = type.kind();
    switch (kind) {
      case UINT8, UINT16, UINT32 -> to.write(((Number) value).intValue(), repetition, level);
      case UINT64 -> to.write(((BigInteger) value).longValue(), repetition, level);
      case INT128, UINT128 -> to.write(wide((BigInteger) value), repetition, level);
      case TIME, TIME_NS -> to.write(Ticks.of(kind, (LocalTime) value), repetition, level);
      case TIMESTAMP_S, TIMESTAMP_MS, TIMESTAMP_NS -> {
        TypeKind tick = kind == TypeKind.TIMESTAMP_S ? TypeKind.TIMESTAMP : kind;
        to.write(Ticks.of(tick, Ticks.asUtc((LocalDateTime) value)), repetition, level);
      }
      case TIMESTAMPTZ_NS -> to.write(Ticks.of(kind, (Instant) value), repetition, level);
      case UUID -> to.write(uuid((UUID) value), repetition, level);
      case GEOMETRY -> to.write(geometry((byte[]) value), repetition, level);
      default -> to.write(Binary.fromString(ValueText.format(type, value)), repetition, level);
    }
  }

  private static Binary uuid(UUID id) {
    ByteBuffer halves = ByteBuffer.allocate(ParquetSchema.WIDE_BYTES);
    halves.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
    return Binary.fromConstantByteArray(halves.array());
  }

  private static Binary text(UTF8String value) {
    // A view of the row's own bytes, if they are on the heap.
    ByteBuffer view = value.getByteBuffer();
    byte[] bytes = view.array();
    int start = view.arrayOffset() + view.position();
    int length = view.remaining();
    int bits = 0;
    for (int i = start; i < start + length; i++) {
      bits |= bytes[i];
    }
    if (bits < 0) {
      SparkValues.requireUtf8(value);
    }
    return Binary.fromReusedByteArray(bytes, start, length);
  }

  private static Binary wide(BigInteger value) {
    byte[] shortest = value.toByteArray();
    byte[] bytes = new byte[ParquetSchema.WIDE_BYTES];
    Arrays.fill(bytes, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(shortest, 0, bytes, bytes.length - shortest.length, shortest.length);
    return Binary.fromConstantByteArray(bytes);
  }

  private Binary geometry(byte[] bytes) {
    try {
      new WKBReader().read(bytes);
    } catch (ParseException e) {
      throw ErrorCode.INVALID_VALUE.error(
          e,
          "A value of the geometry column \"%s\" is not well-known binary: %s",
          column.name(),
          e.getMessage());
    }
    return Binary.fromConstantByteArray(bytes);
  }
}
