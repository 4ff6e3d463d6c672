package dev.pintail.spark.internal.table;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.connector.catalog.Identifier;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Spark's names for a lake's schemas and tables. A schema is a namespace of one level, and none
 * stands for {@code main}.
 */
public final class TableNames {
  private TableNames() {}

  public static Optional<String> schemaOf(String... namespace) {
    return namespace.length > 1
        ? Optional.empty()
        : Optional.of(namespace.length == 0 ? Schema.MAIN : namespace[0]);
  }

  public static Optional<TableName> of(Identifier identifier) {
    return schemaOf(identifier.namespace()).map(schema -> new TableName(schema, identifier.name()));
  }

  /**
   * Takes {@code table}, {@code schema.table} or {@code catalog.schema.table}, quoted as in Spark's
   * SQL.
   */
  public static TableName parse(String catalog, String text) {
    try {
      ParserInterface parser = new CatalystSqlParser();
      List<String> parts = CollectionConverters.asJava(parser.parseMultipartIdentifier(text));
      int last = parts.size() - 1;
      if (last > 2 || (last == 2 && !Names.same(parts.get(0), catalog))) {
        throw ErrorCode.NOT_FOUND.error("'%s' is not a table of the catalog %s.", text, catalog);
      }
      return new TableName(last == 0 ? Schema.MAIN : parts.get(last - 1), parts.get(last));
    } catch (ParseException e) {
      throw ErrorCode.SYNTAX.error(
          e,
          "'%s' is not the name of a table. Put a name with special characters in backticks.",
          text);
    }
  }
}
