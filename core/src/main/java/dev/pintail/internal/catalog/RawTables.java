package dev.pintail.internal.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.InlinedStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.Settings;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.file.InlinedTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public record RawTables(Catalog catalog) {
  public List<Field> plainFields(CatalogSession session, String name) {
    return CatalogTable.storedColumns(session, name, catalog.version());
  }
}
