package dev.pintail.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Makes the Parquet files that DuckDB cannot write, as old and faulty writers do. */
final class RawParquet {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  private RawParquet() {}

  static SchemaElement leaf(String name, FieldRepetitionType repetition, Type type) {
    return new SchemaElement(name).setRepetition_type(repetition).setType(type);
  }

  /** A group of one field. */
  static SchemaElement group(String name, FieldRepetitionType repetition) {
    return new SchemaElement(name).setRepetition_type(repetition).setNum_children(1);
  }

  /** Repetition or definition levels, each as a run of one. */
  static byte[] levels(int... levels) {
    ByteBuffer bytes = ByteBuffer.allocate(4 + 2 * levels.length);
    bytes.put(ints(2 * levels.length));
    Arrays.stream(levels).forEach(level -> bytes.put((byte) 2).put((byte) level));
    return bytes.array();
  }

  static byte[] ints(int... values) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * values.length);
    Arrays.stream(values).map(Integer::reverseBytes).forEach(bytes::putInt);
    return bytes.array();
  }

  static byte[] int96(int julianDay, long nanosecondOfDay) {
    return ints((int) nanosecondOfDay, (int) (nanosecondOfDay >> 32), julianDay);
  }

  /** A file of one leaf, which is the last of {@code path}, in one plain page of these parts. */
  static void write(Path file, List<SchemaElement> path, int rows, int values, byte[]... page) {
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.write(MAGIC);
      int size = Arrays.stream(page).mapToInt(part -> part.length).sum();
      Util.writePageHeader(
          new PageHeader(PageType.DATA_PAGE, size, size)
              .setData_page_header(
                  new DataPageHeader(values, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
          out);
      Arrays.stream(page).forEach(out::writeBytes);
      int length = out.size() - MAGIC.length;
      ColumnMetaData chunk =
          new ColumnMetaData(
              path.get(path.size() - 1).getType(),
              List.of(Encoding.PLAIN, Encoding.RLE),
              path.stream().map(SchemaElement::getName).toList(),
              CompressionCodec.UNCOMPRESSED,
              values,
              length,
              length,
              MAGIC.length);
      List<SchemaElement> schema = new ArrayList<>(path);
      schema.add(0, new SchemaElement("root").setNum_children(1));
      RowGroup group = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), length, rows);
      finish(
          file,
          out,
          new FileMetaData(1, schema, rows, List.of(group))
              .setCreated_by("parquet-mr version 1.8.2 (build 0)"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void editFooter(Path file, Consumer<FileMetaData> edit) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
      int start = bytes.length - 8 - length;
      FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes, start, length));
      edit.accept(footer);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.write(bytes, 0, start);
      finish(file, out, footer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ColumnMetaData firstChunk(FileMetaData footer) {
    return footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
  }

  private static void finish(Path file, ByteArrayOutputStream out, FileMetaData footer)
      throws IOException {
    int start = out.size();
    Util.writeFileMetaData(footer, out);
    out.write(ints(out.size() - start));
    out.write(MAGIC);
    Files.write(file, out.toByteArray());
  }
}
