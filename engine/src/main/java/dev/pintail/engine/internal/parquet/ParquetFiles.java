package dev.pintail.engine.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.internal.read.LocalFiles;
import dev.pintail.engine.internal.write.ParquetCopy;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.ExternalFile.FileField;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.value.DuckSql;
import dev.pintail.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Inspects, reads and writes single Parquet files, for the formats that share files with a lake.
 */
public final class ParquetFiles {
  private static final Set<String> RARE_ANNOTATIONS =
      Set.of("TIMESTAMP_MILLIS", "TIME_MILLIS", "ENUM");

  /** What a file's footer says. */
  public record Footer(StoredFile stored, long rows, List<Node> columns) {}

  /**
   * A column of a file, or a field inside one.
   *
   * @param type null if a lake has no such type
   * @param usual whether it is laid out as today's writers lay out its type. An INT96 timestamp or
   *     a two-level list is not
   */
  public record Node(
      String name,
      @Nullable Long id,
      @Nullable Type type,
      String typeName,
      boolean usual,
      ColumnStats stats,
      List<Node> children) {}

  private ParquetFiles() {}

  /** In the order of the files, which are distinct. */
  public static List<Footer> footers(
      DuckConnection connection, Storage storage, List<StoredFile> files) {
    List<Footer> footers = new ArrayList<>();
    for (List<StoredFile> batch : ParquetFooters.batches(files)) {
      try (Scope scope = connection.scope()) {
        for (ParquetFooters.Footer footer : ParquetFooters.describe(scope, storage, batch)) {
          ExternalFile file = footer.file();
          footers.add(
              new Footer(file.stored(), file.recordCount(), nodes(file.fields(), footer.schema())));
        }
      }
    }
    return footers;
  }

  /** A table function that reads a whole file as it is, for as long as the scope is open. */
  public static String source(Scope scope, Storage storage, StoredFile file) {
    return reader(new LocalFiles(scope, storage, List.of(file)).fetchAll().sql());
  }

  /** A call of DuckDB's reader on an expression for files, with more options after a comma. */
  public static String reader(String arguments) {
    // Most writers leave NaN out of their bounds, and DuckDB sorts it above every number.
    return "read_parquet(%s, hive_partitioning = false, can_have_nan = true, binary_as_string = false)"
        .formatted(arguments);
  }

  /** Writes a query's rows to a local file. It has the columns' names, which get their ids. */
  public static void write(Scope scope, String query, List<Column> columns, Path target) {
    scope.connection.execute(
        "COPY (%s) TO %s (FORMAT parquet, FIELD_IDS %s)"
            .formatted(query, DuckSql.literal(target.toString()), ParquetCopy.fieldIds(columns)));
  }

  private static List<Node> nodes(List<FileField> fields, List<SchemaElement> elements) {
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      nodes.add(node(fields.get(i), elements.size() == fields.size() ? elements.get(i) : null));
    }
    return nodes;
  }

  private static Node node(FileField field, @Nullable SchemaElement element) {
    Type type = field.type();
    List<SchemaElement> children = List.of();
    boolean usual = false;
    if (element != null && type != null) {
      SchemaElement wrapper = element.children().size() == 1 ? element.children().get(0) : null;
      switch (type.kind()) {
        case LIST, MAP -> {
          boolean threeLevels =
              wrapper != null
                  && wrapper.isRepeated()
                  && wrapper.childCount() == field.children().size()
                  && !wrapper.name().equals("array")
                  && !wrapper.name().endsWith("_tuple");
          children = threeLevels ? requireNonNull(wrapper).children() : element.children();
          usual = threeLevels;
        }
        case STRUCT -> {
          children = element.children();
          usual = true;
        }
        default -> usual = isUsual(type.kind(), element);
      }
      usual &= !element.isRepeated();
    }
    return new Node(
        field.name(),
        element == null ? null : element.id(),
        type,
        field.typeName(),
        usual,
        field.stats(),
        nodes(field.children(), children));
  }

  private static boolean isUsual(TypeKind kind, SchemaElement leaf) {
    return switch (leaf.physical()) {
      case "INT96" -> false;
      case "FIXED_LEN_BYTE_ARRAY" -> kind == TypeKind.DECIMAL || kind == TypeKind.UUID;
      case "BYTE_ARRAY" -> kind != TypeKind.DECIMAL && !RARE_ANNOTATIONS.contains(leaf.converted());
      default -> !RARE_ANNOTATIONS.contains(leaf.converted());
    };
  }
}
