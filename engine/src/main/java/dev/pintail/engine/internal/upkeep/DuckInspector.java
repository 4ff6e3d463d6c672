package dev.pintail.engine.internal.upkeep;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.internal.parquet.ParquetDeleteFiles;
import dev.pintail.engine.internal.read.LocalFiles;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.maintenance.Verification;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads footers and delete files for verification. */
public record DuckInspector(DuckConnection connection, Storage storage)
    implements Verification.Inspector {
  @Override
  public List<Verification.Footer> footers(List<StoredFile> files) {
    connection.checkCancelled();
    if (files.isEmpty()) {
      return List.of();
    }
    // A damaged file fails its query, which would end a transaction of the session's.
    try (DuckConnection own = connection.database.connect();
        Scope scope = own.scope()) {
      LocalFiles local = new LocalFiles(scope, storage, files).fetchFooters();
      Map<String, Verification.Footer> byPath = new HashMap<>();
      own.forEachRow(
          // Readers go by the row groups, whatever total the footer gives.
          """
          SELECT file_name, coalesce(total, 0), footer_size FROM parquet_file_metadata(%s)
          LEFT JOIN (SELECT file_name, sum(row_group_num_rows)::BIGINT AS total FROM parquet_metadata(%s)
            WHERE column_id = 0 GROUP BY file_name) USING (file_name)
          """
              .formatted(local.sql(), local.sql()),
          row ->
              byPath.put(
                  row.getString(1), new Verification.Footer(row.getLong(2), row.getLong(3))));
      return files.stream().map(file -> requireNonNull(byPath.get(local.pathOf(file)))).toList();
    }
  }

  @Override
  public Deletions deletions(DeleteFile file) {
    connection.checkCancelled();
    return new ParquetDeleteFiles(connection.database, storage).readAnew(file);
  }

  @Override
  public void checkCancelled() {
    connection.checkCancelled();
  }
}
