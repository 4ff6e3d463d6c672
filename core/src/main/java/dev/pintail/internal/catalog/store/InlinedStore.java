package dev.pintail.internal.catalog.store;

import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Column;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.InlinedTable;
import dev.pintail.model.file.Inlining;
import dev.pintail.model.file.InternalColumns;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The tables in which the catalog holds small inserts and deletes. */
public final class InlinedStore {
  private static final Pattern TABLE_NAME =
      Pattern.compile("ducklake_inlined_data_(\\d{1,18})_\\d+");

  private static final int MAX_WRITTEN_COLUMNS = 400;

  private final Dialect dialect;
  private final FormatVersion version;
  private final String rowId;
  private final String begin;
  private final String end;

  /** Each small commit asks several times. */
  private volatile @Nullable List<Column> lastWritable;

  public InlinedStore(Dialect dialect, FormatVersion version) {
    this.dialect = dialect;
    this.version = version;
    rowId = version.inlinedSystemColumns().get(0);
    begin = version.inlinedSystemColumns().get(1);
    end = version.inlinedSystemColumns().get(2);
  }

  /** Whether a table with these columns gets an inlined table, which DuckDB then uses. */
  public boolean canCreate(List<Column> columns) {
    boolean holdsVariant = dialect.kind() == CatalogKind.DUCKDB || version.isAtLeast11();
    Predicate<TypeKind> unfit =
        kind -> kind == TypeKind.GEOMETRY || (kind == TypeKind.VARIANT && !holdsVariant);
    return dialect.canHold(columns)
        && columns.stream()
            .noneMatch(
                column -> version.preventsInlining(column.name()) || column.type().contains(unfit));
  }

  /** Whether we inline rows with these columns. */
  public boolean canWrite(List<Column> columns) {
    if (columns == lastWritable) {
      return true;
    }
    boolean writable =
        columns.size() <= MAX_WRITTEN_COLUMNS
            && canCreate(columns)
            && dialect.inlinesExactly(columns)
            && columns.stream().map(Column::type).noneMatch(InlinedStore::isUnwritable);
    if (writable) {
      lastWritable = columns;
    }
    return writable;
  }

  /** Whether we inline these rows, which have these columns. */
  public boolean canWrite(List<Column> columns, List<InlinedRow> rows) {
    Inlining.Nested nested = Inlining.Nested.in(dialect.kind(), dialect.isPortable("é"));
    return canWrite(columns) && rows.stream().map(InlinedRow::values).allMatch(nested::keeps);
  }

  private static boolean isUnwritable(Type type) {
    // DuckDB cannot write a nested variant to Parquet, so it could never be flushed.
    return type.contains(
        kind -> kind == TypeKind.TIME_NS || (kind == TypeKind.VARIANT && type.isNested()));
  }

  /** A table's inlined tables, oldest first, without their rows. */
  public List<InlinedTable> registered(CatalogSession session, TableId tableId) {
    return registered(session, tableId, List.of());
  }

  /** The same. If they are the ones that are known, those are returned, with their rows. */
  List<InlinedTable> registered(CatalogSession session, TableId tableId, List<InlinedTable> known) {
    record Registration(String name, long schemaVersion) {}
    List<Registration> registrations =
        session.query(
            "SELECT table_name, schema_version FROM ducklake_inlined_data_tables WHERE table_id = ?"
                + " ORDER BY schema_version",
            row -> new Registration(row.text(1), row.number(2)),
            tableId);
    List<String> names = registrations.stream().map(Registration::name).toList();
    if (names.equals(known.stream().map(InlinedTable::name).toList())) {
      return known;
    }
    TableHistory history = TableHistory.read(session, tableId);
    // DuckDB records no version for an inlined table that it made on demand. The columns are then
    // those of the table's last recorded one.
    NavigableMap<Long, Long> begins = new TreeMap<>();
    session.forEach(
        "SELECT schema_version, begin_snapshot FROM ducklake_schema_versions WHERE table_id = ?",
        row -> begins.merge(row.number(1), row.number(2), Math::min),
        tableId);
    begins.put(Long.MIN_VALUE, history.createdAt());
    List<InlinedTable> tables = new ArrayList<>();
    for (Registration found : registrations) {
      long definedAt = requireNonNull(begins.floorEntry(found.schemaVersion)).getValue();
      tables.add(new InlinedTable(found.name, definedAt, history.columnsAt(definedAt), List.of()));
    }
    return tables;
  }

  /**
   * A table's inlined tables with their rows, oldest first.
   *
   * @param earlier the same as of {@code earlierSnapshot}, with no flush since; or none, and -1
   */
  public List<InlinedTable> load(
      CatalogSession session, TableId tableId, List<InlinedTable> earlier, long earlierSnapshot) {
    List<InlinedTable> tables = new ArrayList<>();
    for (InlinedTable current : registered(session, tableId, earlier)) {
      InlinedTable known =
          earlier.stream()
              .filter(table -> table.name().equals(current.name()))
              .findFirst()
              .orElse(current);
      tables.add(new InlinedRowReader(session, version, known, earlierSnapshot).read());
    }
    return tables;
  }

  /** All rows of a table that {@link #registered} gave, ended ones included. */
  public List<InlinedRow> rows(CatalogSession session, InlinedTable table) {
    return new InlinedRowReader(session, version, table, -1).read().rows();
  }

  /** Creates and registers an inlined table. */
  public InlinedTable create(Writes writes, Table table, long schemaVersion, long snapshot) {
    String name = "ducklake_inlined_data_" + table.id() + "_" + schemaVersion;
    StringJoiner columns = new StringJoiner(", ");
    version.inlinedSystemColumns().forEach(system -> columns.add(system + " BIGINT"));
    for (Column column : table.columns()) {
      columns.add(Names.quote(column.name()) + " " + dialect.inlinedType(column.type()));
    }
    writes.createTable(name, columns.toString());
    writes.insert(CatalogTable.INLINED_DATA_TABLES, table.id(), name, schemaVersion);
    return new InlinedTable(name, snapshot, table.columns(), List.of());
  }

  /**
   * Whether DuckDB would inline rows with these columns although they can have no inlined table. It
   * would put them in the newest one that there is, by position.
   */
  public boolean misleadsDuckDb(List<Column> columns) {
    return dialect.kind() == CatalogKind.POSTGRES && !dialect.canHold(columns);
  }

  /** Makes PostgreSQL refuse rows of this snapshot and later ones. */
  public void seal(Writes writes, InlinedTable table, long snapshot) {
    writes.execute(
        "ALTER TABLE %s ADD CHECK (%s < %s)".formatted(Names.quote(table.name()), begin, snapshot));
  }

  public void insert(Writes writes, InlinedTable table, List<InlinedRow> rows) {
    List<Column> columns = table.columns();
    StringJoiner placeholders = new StringJoiner(", ", "(?, ?, NULL, ", ")");
    columns.forEach(column -> placeholders.add(dialect.placeholder(column.type())));
    Writes.Target target = new Writes.Target(Names.quote(table.name()), placeholders.toString());
    for (InlinedRow row : rows) {
      List<@Nullable Object> values = new ArrayList<>(List.of(row.rowId(), row.begin()));
      for (int i = 0; i < columns.size(); i++) {
        Object value = row.values().get(i);
        values.add(value == null ? null : dialect.encode(columns.get(i).type(), value));
      }
      writes.insert(target, values);
    }
  }

  public void end(Writes writes, String table, Collection<InlinedRow.Key> rows, long snapshot) {
    // DuckDB can give two rows one id, though not in one snapshot.
    String sql =
        "UPDATE %s SET %s = ? WHERE %s IS NULL AND ".formatted(Names.quote(table), end, end);
    if (rows.stream().allMatch(key -> key.rowId() < InternalColumns.FIRST_PROVISIONAL_ROW_ID)
        && rows.size() > 1) {
      writes.executeIn(
          sql + rowId + " IN", rows.stream().map(InlinedRow.Key::rowId).toList(), snapshot);
    } else {
      rows.forEach(
          key ->
              writes.execute(
                  sql + rowId + " = ? AND " + begin + " = ?", snapshot, key.rowId(), key.begin()));
    }
  }

  /** Removes the rows that a flush has moved to files. */
  public void removeRowsUpTo(Writes writes, String table, long snapshot) {
    writes.execute("DELETE FROM %s WHERE %s <= ?".formatted(Names.quote(table), begin), snapshot);
  }

  /**
   * Unregisters the empty inlined tables that a newer one has replaced. They are dropped only with
   * their table, as a running DuckDB goes on reading them.
   */
  public void retireSuperseded(CatalogSession session) {
    for (String name :
        session.texts(
            """
            SELECT i.table_name FROM ducklake_inlined_data_tables i
            WHERE i.schema_version < (SELECT max(n.schema_version) FROM ducklake_inlined_data_tables n WHERE n.table_id = i.table_id)
            """)) {
      if (!session.finds("SELECT 1 FROM " + Names.quote(name) + " LIMIT 1")) {
        unregister(session, name);
      }
    }
  }

  public static void unregister(CatalogSession session, String name) {
    session.execute("DELETE FROM ducklake_inlined_data_tables WHERE table_name = ?", name);
  }

  /** Whether a table is an inlined data table that is no longer registered. */
  public static Predicate<String> retired(CatalogSession session) {
    Set<String> registered =
        Set.copyOf(session.texts("SELECT table_name FROM ducklake_inlined_data_tables"));
    return name -> ownerOf(name).isPresent() && !registered.contains(name);
  }

  /** The id of the lake table, if this is the name of an inlined data table. */
  public static Optional<TableId> ownerOf(String name) {
    Matcher parts = TABLE_NAME.matcher(name);
    return parts.matches()
        ? Optional.of(new TableId(Long.parseLong(parts.group(1))))
        : Optional.empty();
  }
}
