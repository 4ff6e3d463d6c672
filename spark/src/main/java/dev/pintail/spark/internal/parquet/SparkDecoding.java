package dev.pintail.spark.internal.parquet;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.api.InitContext;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Decodes the row groups and the columns that a footer lists, with Spark's readers. No batch spans
 * two row groups.
 */
abstract class SparkDecoding implements Closeable {
  static final int BATCH_ROWS = 4_096;

  private static final String NO_REBASE = "CORRECTED";

  /** The next batch, which replaces the one before. There must be rows left. */
  abstract ColumnarBatch next() throws IOException;

  static SparkDecoding open(InputFile file, ParquetMetadata footer, StructType schema)
      throws IOException {
    Configuration settings = settings();
    settings.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), schema.json());
    MessageType columns = footer.getFileMetaData().getSchema();
    boolean vectorized =
        footer.getBlocks().stream()
            .flatMap(block -> block.getColumns().stream())
            .noneMatch(
                chunk ->
                    chunk.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT)
                        && columns.containsPath(chunk.getPath().toArray()));
    return vectorized
        ? new Vectorized(file, footer, settings)
        : new RowByRow(file, footer, schema, settings);
  }

  /** The session's own Parquet settings do not apply: a lake's files mean the same to everyone. */
  static Configuration settings() {
    Configuration settings = new Configuration(false);
    settings.setClassLoader(SparkDecoding.class.getClassLoader());
    settings.set(ParquetInputFormat.READ_SUPPORT_CLASS, AllListedColumns.class.getName());
    settings.setBoolean(ParquetInputFormat.PAGE_VERIFY_CHECKSUM_ENABLED, true);
    settings.setBoolean("spark.sql.caseSensitive", true);
    settings.setBoolean("spark.sql.parquet.binaryAsString", false);
    settings.setBoolean("spark.sql.parquet.int96AsTimestamp", true);
    settings.setBoolean("spark.sql.parquet.inferTimestampNTZ.enabled", true);
    settings.setBoolean("spark.sql.legacy.parquet.nanosAsLong", false);
    return settings;
  }

  /** Spark creates this by its name. */
  public static final class AllListedColumns extends ParquetReadSupport {
    private static final RebaseDateTime.RebaseSpec AS_STORED =
        DataSourceUtils.datetimeRebaseSpec(key -> null, NO_REBASE);

    public AllListedColumns() {
      super(Option.empty(), false, AS_STORED, AS_STORED);
    }

    @Override
    public ReadSupport.ReadContext init(InitContext context) {
      super.init(context);
      return new ReadSupport.ReadContext(context.getFileSchema());
    }
  }

  private static final class Vectorized extends SparkDecoding {
    private final VectorizedParquetRecordReader reader =
        new VectorizedParquetRecordReader(
            null, NO_REBASE, "UTC", NO_REBASE, "UTC", false, BATCH_ROWS);

    Vectorized(InputFile file, ParquetMetadata footer, Configuration settings) throws IOException {
      // Spark insists on a Hadoop file, but given a stream and a footer it never opens it.
      org.apache.hadoop.fs.Path name = new org.apache.hadoop.fs.Path("file:///lake-file");
      try {
        reader.initialize(
            new FileSplit(name, 0, file.getLength(), new String[0]),
            new TaskAttemptContextImpl(settings, new TaskAttemptID()),
            Option.apply(
                HadoopInputFile.fromStatus(
                    new FileStatus(file.getLength(), false, 1, 0, 0, name), settings)),
            Option.apply(file.newStream()),
            Option.apply(footer));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
    }

    @Override
    ColumnarBatch next() throws IOException {
      ColumnarBatch batch = reader.resultBatch();
      reader.nextBatch();
      return batch;
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }

  /**
   * For an encoding that the vectorized reader lacks, in which DuckDB writes the floats of Parquet
   * version 2.
   */
  private static final class RowByRow extends SparkDecoding {
    private final ParquetFileReader reader;
    private final MessageColumnIO columns;
    private final RecordMaterializer<InternalRow> materializer;
    private final RowToColumnConverter converter;
    private final WritableColumnVector[] vectors;
    private @Nullable RecordReader<InternalRow> rows;
    private long rowsLeft;

    RowByRow(InputFile file, ParquetMetadata footer, StructType schema, Configuration settings)
        throws IOException {
      MessageType listed = footer.getFileMetaData().getSchema();
      AllListedColumns support = new AllListedColumns();
      this.materializer =
          support.prepareForRead(
              settings,
              Map.of(),
              listed,
              support.init(new InitContext(settings, Map.of(), listed)));
      this.columns =
          new ColumnIOFactory(footer.getFileMetaData().getCreatedBy()).getColumnIO(listed);
      this.converter = new RowToColumnConverter(schema);
      this.vectors = OnHeapColumnVector.allocateColumns(BATCH_ROWS, schema);
      this.reader =
          ParquetFileReader.open(
              file, footer, HadoopReadOptions.builder(settings).build(), file.newStream());
    }

    @Override
    ColumnarBatch next() throws IOException {
      if (rows == null || rowsLeft == 0) {
        PageReadStore pages = reader.readNextRowGroup();
        rows = columns.getRecordReader(pages, materializer);
        rowsLeft = pages.getRowCount();
      }
      int size = (int) Math.min(BATCH_ROWS, rowsLeft);
      rowsLeft -= size;
      Arrays.stream(vectors).forEach(WritableColumnVector::reset);
      for (int i = 0; i < size; i++) {
        converter.convert(rows.read(), vectors);
      }
      return new ColumnarBatch(vectors, size);
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
