package dev.pintail.bridge.internal.iceberg;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Encoder;
import org.apache.iceberg.ManifestFile.PartitionFieldSummary;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's library reads and writes a partition value of the type {@code fixed} with its length
 * before it. Avro's specification, and so other writers and the library's old versions, have none.
 */
final class FixedPartitions {
  private FixedPartitions() {}

  /** The manifest as the library reads it, whichever way it was written. */
  static byte[] forLibrary(byte[] manifest, @Nullable List<PartitionFieldSummary> summaries) {
    try (DataFileStream<GenericRecord> stream =
        new DataFileStream<>(new ByteArrayInputStream(manifest), new GenericDatumReader<>())) {
      List<GenericRecord> entries = new ArrayList<>();
      stream.forEach(entries::add);
      return lacksLengths(entries, summaries) ? withLengths(stream, entries) : manifest;
    } catch (IOException
        | AvroRuntimeException
        | IndexOutOfBoundsException
        | UnsupportedOperationException notBySpecification) {
      // If it is not the library's own form either, the library says so.
      return manifest;
    }
  }

  /**
   * A manifest with lengths may decode without an error, but then its first value starts with one.
   */
  private static boolean lacksLengths(
      List<GenericRecord> entries, @Nullable List<PartitionFieldSummary> summaries) {
    List<GenericRecord> partitions =
        entries.stream()
            .map(entry -> (GenericRecord) ((GenericRecord) entry.get("data_file")).get("partition"))
            .toList();
    for (GenericRecord partition : partitions) {
      for (Schema.Field field : partition.getSchema().getFields()) {
        int index = field.pos();
        if (partition.get(index) instanceof GenericFixed first && isPlain(first.getSchema())) {
          ByteBuffer least = summaries == null ? null : summaries.get(index).lowerBound();
          return !startsWithItsLength(first.bytes())
              || partitions.stream()
                  .anyMatch(
                      other ->
                          other.get(index) instanceof GenericFixed value
                              && ByteBuffer.wrap(value.bytes()).equals(least));
        }
      }
    }
    return false;
  }

  /** Avro doubles a length, and writes it seven bits at a time. */
  private static boolean startsWithItsLength(byte[] value) {
    return value.length > 0 && (value[0] & 0x7F) == (2 * value.length & 0x7F);
  }

  /** Decimals and UUIDs are of the same Avro type, and the library reads them right. */
  private static boolean isPlain(Schema fixed) {
    return fixed.getProp("logicalType") == null;
  }

  private static byte[] withLengths(
      DataFileStream<GenericRecord> source, List<GenericRecord> entries) throws IOException {
    GenericDatumWriter<GenericRecord> values =
        new GenericDatumWriter<>() {
          @Override
          protected void writeFixed(Schema schema, Object value, Encoder out) throws IOException {
            if (isPlain(schema)) {
              out.writeBytes(((GenericFixed) value).bytes());
            } else {
              super.writeFixed(schema, value, out);
            }
          }
        };
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(values)) {
      source.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> writer.setMeta(key, source.getMeta(key)));
      writer.create(source.getSchema(), bytes);
      for (GenericRecord entry : entries) {
        writer.append(entry);
      }
    }
    return bytes.toByteArray();
  }
}
