package dev.pintail.spark.internal.parquet;

import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the decoded strings of one column's dictionary in one row group. Spark would copy a
 * string's bytes for each row.
 */
final class DictionaryStrings {
  private @Nullable UTF8String[] decoded = new UTF8String[64];

  /** The batch's column, which is left as it is unless it holds ids of strings. */
  ColumnVector view(ColumnVector column) {
    if (!(column instanceof WritableColumnVector stored)
        || !stored.hasDictionary()
        || !stored.dataType().equals(DataTypes.StringType)) {
      return column;
    }
    WritableColumnVector ids = stored.getDictionaryIds();
    boolean hasNull = stored.hasNull();
    return new ValueVector(DataTypes.StringType, stored::isNullAt, stored::getUTF8String) {
      @Override
      public boolean hasNull() {
        return hasNull;
      }

      @Override
      public boolean isNullAt(int row) {
        return hasNull && stored.isNullAt(row);
      }

      @Override
      public @Nullable UTF8String getUTF8String(int row) {
        if (isNullAt(row)) {
          return null;
        }
        int id = ids.getDictId(row);
        if (id >= decoded.length) {
          decoded = Arrays.copyOf(decoded, 2 * id);
        }
        if (decoded[id] == null) {
          decoded[id] = stored.getUTF8String(row);
        }
        return decoded[id];
      }
    };
  }
}
