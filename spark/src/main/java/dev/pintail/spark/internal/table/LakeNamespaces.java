package dev.pintail.spark.internal.table;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Schema;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.transaction.Transaction;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The part of the catalog that opens the lake and manages its schemas. */
public abstract class LakeNamespaces implements SupportsNamespaces {
  private @Nullable SparkLake lake;

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    lake = new SparkLake(name, options);
  }

  public SparkLake lake() {
    return requireNonNull(lake, "Spark initializes a catalog before it uses it");
  }

  @Override
  public String name() {
    return lake().name();
  }

  @Override
  public String[] defaultNamespace() {
    return new String[] {Schema.MAIN};
  }

  @Override
  public String[][] listNamespaces() {
    return definitions().schemas().stream()
        .map(schema -> new String[] {schema.name()})
        .toArray(String[][]::new);
  }

  @Override
  public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    if (parent.length == 0) {
      return listNamespaces();
    }
    schema(definitions(), parent);
    return new String[0][];
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    return Map.of(PROP_LOCATION, schema(definitions(), namespace).directory());
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> properties)
      throws NamespaceAlreadyExistsException {
    String name =
        TableNames.schemaOf(namespace)
            .orElseThrow(
                () -> ErrorCode.UNSUPPORTED.error("A lake's namespaces cannot be nested."));
    if (!Set.of(PROP_OWNER).containsAll(properties.keySet())) {
      throw noProperties();
    }
    try (Transaction transaction = lake().begin()) {
      if (transaction.definitions().findSchema(name).isPresent()) {
        throw new NamespaceAlreadyExistsException(namespace);
      }
      transaction.objects().createSchema(name);
      transaction.commit();
    }
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes) {
    throw noProperties();
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    try (Transaction transaction = lake().begin()) {
      Schema schema = schema(transaction.definitions(), namespace);
      if (!cascade && !transaction.definitions().namesIn(schema.id()).isEmpty()) {
        throw new NonEmptyNamespaceException(namespace);
      }
      transaction.objects().dropSchema(schema.name(), cascade);
      transaction.commit();
      return true;
    }
  }

  public Definitions definitions() {
    return lake().read(Transaction::definitions);
  }

  public static Schema schema(Definitions definitions, String[] namespace)
      throws NoSuchNamespaceException {
    return TableNames.schemaOf(namespace)
        .flatMap(definitions::findSchema)
        .orElseThrow(() -> new NoSuchNamespaceException(namespace));
  }

  private static LakeException noProperties() {
    return ErrorCode.UNSUPPORTED.error(
        "A lake's namespace has no comment, location or properties of its own.");
  }
}
