package dev.pintail.spark;

import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import dev.pintail.model.TypeKind;
import dev.pintail.model.View;
import dev.pintail.model.value.Ticks;
import dev.pintail.scan.LakeReader;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.procedure.LakeProcedure;
import dev.pintail.spark.internal.table.InspectionTables;
import dev.pintail.spark.internal.table.LakeNamespaces;
import dev.pintail.spark.internal.table.LakeTable;
import dev.pintail.spark.internal.table.StagedLakeTable;
import dev.pintail.spark.internal.table.TableDefinitions;
import dev.pintail.spark.internal.table.TableNames;
import dev.pintail.spark.internal.write.PartitionFunction;
import dev.pintail.spark.internal.write.SparkJobRunner;
import dev.pintail.transaction.Transaction;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalogCapability;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;

/**
 * A DuckLake lake as a Spark catalog:
 *
 * <pre>
 * spark.sql.catalog.lake=dev.pintail.spark.PintailCatalog
 * spark.sql.catalog.lake.metadata-path=postgres:dbname=lake host=db.example.com
 * spark.sql.catalog.lake.data-path=s3://bucket/lake/
 * </pre>
 */
public final class PintailCatalog extends LakeNamespaces
    implements StagingTableCatalog, ProcedureCatalog, FunctionCatalog {
  private static final String SYSTEM = "system";

  /** Spark creates a catalog by its class's name. */
  public PintailCatalog() {}

  @Override
  public Set<TableCatalogCapability> capabilities() {
    return EnumSet.of(TableCatalogCapability.SUPPORT_COLUMN_DEFAULT_VALUE);
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    Definitions definitions = definitions();
    Schema schema = schema(definitions, namespace);
    return definitions.tables().stream()
        .filter(table -> table.schemaId().equals(schema.id()))
        .map(table -> Identifier.of(new String[] {schema.name()}, table.name()))
        .toArray(Identifier[]::new);
  }

  @Override
  public boolean tableExists(Identifier identifier) {
    return TableNames.of(identifier).flatMap(definitions()::findTable).isPresent();
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    return load(identifier, false, now -> now.history().at(now.snapshot().id()));
  }

  @Override
  public Table loadTable(Identifier identifier, String version) throws NoSuchTableException {
    if (!version.matches("\\d{1,18}")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A version is the id of a snapshot, not '%s'.", version);
    }
    return load(identifier, true, now -> now.history().at(Long.parseLong(version)));
  }

  @Override
  public Table loadTable(Identifier identifier, long micros) throws NoSuchTableException {
    return load(
        identifier, true, now -> now.history().at(Ticks.toInstant(TypeKind.TIMESTAMPTZ, micros)));
  }

  private Table load(
      Identifier identifier, boolean isPinned, Function<Transaction, LakeReader> snapshot)
      throws NoSuchTableException {
    try (Transaction now = lake().begin()) {
      LakeReader reader = snapshot.apply(now);
      return find(reader, identifier, isPinned)
          .<Table>map(version -> new LakeTable(version, now.options()))
          .or(() -> inspection(reader, identifier, isPinned))
          .orElseThrow(() -> new NoSuchTableException(identifier));
    }
  }

  private Optional<TableVersion> find(LakeReader reader, Identifier identifier, boolean isPinned) {
    Optional<TableName> name = TableNames.of(identifier);
    if (name.flatMap(reader.definitions()::findRelation).orElse(null) instanceof View) {
      throw ErrorCode.UNSUPPORTED.error(
          "\"%s\" is a view in DuckDB's SQL, which Spark cannot run.", name.orElseThrow());
    }
    return name.flatMap(reader.definitions()::findTable)
        .map(table -> new TableVersion(lake(), reader, table.requireSupported(), isPinned));
  }

  private Optional<SupportsRead> inspection(
      LakeReader reader, Identifier identifier, boolean isPinned) {
    String[] namespace = identifier.namespace();
    if (isSystem(namespace) && Names.same(identifier.name(), "snapshots")) {
      return Optional.of(InspectionTables.snapshotsOf(lake(), reader.snapshot().id()));
    }
    int last = namespace.length - 1;
    return last < 0
        ? Optional.empty()
        : find(reader, Identifier.of(Arrays.copyOf(namespace, last), namespace[last]), isPinned)
            .flatMap(version -> InspectionTables.of(version, identifier.name()));
  }

  @Override
  public Table createTable(Identifier identifier, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    stageCreate(identifier, info).commitStagedChanges();
    try {
      return loadTable(identifier);
    } catch (NoSuchTableException e) {
      throw ErrorCode.CONFLICT.error(
          e, "The table %s was created, but someone has dropped it since.", identifier);
    }
  }

  @Override
  public StagedTable stageCreate(Identifier identifier, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    Transaction transaction = lake().begin();
    if (TableNames.of(identifier).flatMap(transaction.definitions()::findRelation).isPresent()) {
      throw new TableAlreadyExistsException(identifier);
    }
    return stage(transaction, identifier, info);
  }

  @Override
  public StagedTable stageReplace(Identifier identifier, TableInfo info)
      throws NoSuchNamespaceException, NoSuchTableException {
    Transaction transaction = lake().begin();
    if (find(transaction, identifier, false).isEmpty()) {
      throw new NoSuchTableException(identifier);
    }
    return stage(transaction, identifier, info);
  }

  @Override
  public StagedTable stageCreateOrReplace(Identifier identifier, TableInfo info)
      throws NoSuchNamespaceException {
    return stage(lake().begin(), identifier, info);
  }

  private StagedTable stage(Transaction transaction, Identifier identifier, TableInfo info)
      throws NoSuchNamespaceException {
    Schema schema = schema(transaction.definitions(), identifier.namespace());
    TableName name = new TableName(schema.name(), identifier.name());
    transaction.definitions().findTable(name).ifPresent(transaction.objects()::drop);
    return new StagedLakeTable(
        lake(), transaction, new TableDefinitions(transaction).create(name, info));
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    try (Transaction transaction = lake().begin()) {
      TableName name = nameOf(transaction, identifier);
      transaction.useFiles(new SparkJobRunner(lake()));
      for (TableChange change : changes) {
        new TableDefinitions(transaction).alter(name, change);
      }
      transaction.commit();
    }
    return loadTable(identifier);
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    try (Transaction transaction = lake().begin()) {
      TableNames.of(identifier)
          .flatMap(transaction.definitions()::findTable)
          .ifPresent(transaction.objects()::drop);
      return transaction.commit().isPresent();
    }
  }

  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    try (Transaction transaction = lake().begin()) {
      TableName name = nameOf(transaction, from);
      // Spark passes the new name as it was written, which may be with the catalog's.
      List<String> schema = List.of(to.namespace());
      if (!schema.isEmpty() && Names.same(schema.get(0), name())) {
        schema = schema.subList(1, schema.size());
      }
      if (!schema.stream().allMatch(part -> Names.same(part, name.schema()))) {
        throw ErrorCode.UNSUPPORTED.error("A table cannot be moved to another namespace.");
      }
      TableName renamed = new TableName(name.schema(), to.name());
      if (!Names.same(name.name(), to.name())
          && transaction.definitions().findRelation(renamed).isPresent()) {
        throw new TableAlreadyExistsException(to);
      }
      transaction.objects().rename(transaction.table(name), to.name());
      transaction.commit();
    }
  }

  @Override
  public UnboundProcedure loadProcedure(Identifier identifier) {
    String claim = "CALL %s.system.claim_data_path()".formatted(QuotingUtils.quoteIfNeeded(name()));
    lake().lake().maintenance().setClaimCommand(claim);
    StringJoiner names = new StringJoiner(", ");
    for (LakeProcedure procedure : LakeProcedure.all(lake())) {
      if (isSystem(identifier.namespace()) && Names.same(procedure.name(), identifier.name())) {
        return procedure;
      }
      names.add(procedure.name());
    }
    throw ErrorCode.NOT_FOUND.error(
        "There is no procedure %s. Those in %s.system are %s.", identifier, name(), names);
  }

  @Override
  public Identifier[] listProcedures(String[] namespace) {
    return LakeProcedure.all(lake()).stream()
        .filter(procedure -> namespace.length == 0 || isSystem(namespace))
        .map(procedure -> Identifier.of(new String[] {SYSTEM}, procedure.name()))
        .toArray(Identifier[]::new);
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) {
    return new Identifier[0];
  }

  @Override
  public UnboundFunction loadFunction(Identifier identifier) throws NoSuchFunctionException {
    return PartitionFunction.find(identifier.name())
        .orElseThrow(() -> new NoSuchFunctionException(identifier));
  }

  private static TableName nameOf(Transaction transaction, Identifier identifier)
      throws NoSuchTableException {
    return TableNames.of(identifier)
        .filter(name -> transaction.definitions().findTable(name).isPresent())
        .orElseThrow(() -> new NoSuchTableException(identifier));
  }

  private static boolean isSystem(String[] namespace) {
    return namespace.length == 1 && Names.same(namespace[0], SYSTEM);
  }
}
