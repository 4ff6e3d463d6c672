package dev.pintail.bridge.internal.iceberg;

import dev.pintail.bridge.internal.source.SourceTable;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;

/** An Iceberg REST catalog to import from. Files are read with the lake's own credentials. */
public final class RemoteCatalog implements AutoCloseable {
  private final Workbench bench;
  private final String url;
  private final RESTSessionCatalog client;
  private final SessionContext session = SessionContext.createEmpty();

  /** {@code properties} are those of Iceberg's client, such as token and warehouse. */
  public RemoteCatalog(Workbench bench, String url, Map<String, String> properties) {
    if (url.contains("@") || url.contains("?")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A catalog's URL cannot hold a password or a query. Give a token or a credential"
              + " instead.");
    }
    if (properties.containsKey("token")
        && !properties.getOrDefault("token", "").matches("\\p{Graph}+")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The token must be printable ASCII without spaces, and not empty.");
    }
    this.bench = bench;
    this.url = url;
    this.client =
        new RESTSessionCatalog(
            config ->
                HTTPClient.builder(config)
                    .uri(config.get(CatalogProperties.URI))
                    .withHeaders(RESTUtil.configHeaders(config))
                    .build(),
            (context, config) -> new StorageFileIO(bench));
    Map<String, String> all = new HashMap<>(properties);
    all.put(CatalogProperties.URI, url);
    all.putIfAbsent("rest.client.max-retries", "2");
    all.putIfAbsent("rest.client.connection-timeout-ms", "30000");
    all.putIfAbsent("rest.client.socket-timeout-ms", "300000");
    try {
      IcebergTables.reading(
          url,
          () -> {
            client.initialize("source", all);
            return client;
          });
    } catch (LakeException e) {
      close();
      throw e;
    }
  }

  /** Each is the levels of a namespace, and then a name. */
  public List<List<String>> tables() {
    return IcebergTables.reading(url, () -> tablesBelow(Namespace.empty()));
  }

  public boolean has(List<String> name) {
    return IcebergTables.reading(
        url, () -> client.tableExists(session, TableIdentifier.of(name.toArray(String[]::new))));
  }

  public SourceTable read(List<String> name, boolean withHistory) {
    TableIdentifier identifier = TableIdentifier.of(name.toArray(String[]::new));
    return IcebergSource.read(
        bench,
        identifier.toString(),
        () -> ((HasTableOperations) client.loadTable(session, identifier)).operations().current(),
        withHistory);
  }

  @Override
  public void close() {
    try {
      client.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<List<String>> tablesBelow(Namespace parent) {
    List<List<String>> names = new ArrayList<>();
    for (Namespace namespace : client.listNamespaces(session, parent)) {
      // A catalog without nested namespaces may answer with the top ones again.
      if (namespace.length() > parent.length()) {
        for (TableIdentifier table : client.listTables(session, namespace)) {
          names.add(
              Stream.concat(Arrays.stream(namespace.levels()), Stream.of(table.name())).toList());
        }
        names.addAll(tablesBelow(namespace));
      }
    }
    return names;
  }
}
