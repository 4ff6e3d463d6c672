package dev.pintail.bench.iceberg;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/**
 * A new table in a JDBC catalog. It accepts rows, one commit each, and supplies their count and
 * total amount.
 */
public final class EventTable implements Consumer<List<Object>>, Supplier<List<Long>>, Closeable {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "amount", Types.LongType.get()),
          Types.NestedField.optional(3, "note", Types.StringType.get()));

  private final JdbcCatalog catalog = new JdbcCatalog();
  private final Table table;

  public EventTable(String catalogUrl, String warehouse) {
    catalog.initialize(
        "bench",
        Map.of(
            CatalogProperties.URI,
            catalogUrl,
            CatalogProperties.WAREHOUSE_LOCATION,
            warehouse,
            CatalogProperties.FILE_IO_IMPL,
            LocalFiles.class.getName()));
    catalog.createNamespace(Namespace.of("main"));
    table = catalog.createTable(TableIdentifier.of("main", "events"), SCHEMA);
  }

  @Override
  public void accept(List<Object> values) {
    GenericRecord row = GenericRecord.create(SCHEMA);
    for (int column = 0; column < values.size(); column++) {
      row.set(column, values.get(column));
    }
    String path = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    try {
      DataWriter<GenericRecord> writer =
          Parquet.writeData(table.io().newOutputFile(path))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(row);
      }
      table.newFastAppend().appendFile(writer.toDataFile()).commit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<Long> get() {
    long count = 0;
    long total = 0;
    try (var rows = IcebergGenerics.read(table).build()) {
      for (var row : rows) {
        count++;
        total += row.get(1, Long.class);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.of(count, total);
  }

  @Override
  public void close() {
    catalog.close();
  }
}
