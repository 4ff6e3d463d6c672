package dev.pintail.jdbc.internal;

import dev.pintail.jdbc.PintailDriver;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@link DatabaseMetaData}. The engine answers for the SQL dialect, which is its own. */
final class PintailMetaData extends CatalogListings {
  private static final String VERSION =
      PintailDriver.MAJOR_VERSION + "." + PintailDriver.MINOR_VERSION;
  private static final int JDBC_MAJOR_VERSION = 4;
  private static final int JDBC_MINOR_VERSION = 3;

  private final DatabaseMetaData engine;

  PintailMetaData(PintailConnection connection) throws SQLException {
    super(connection);
    engine = connection.session().engineConnection().getMetaData();
  }

  public boolean supportsTransactionIsolationLevel(int level) {
    return PintailConnection.satisfiesIsolation(level);
  }

  public boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY;
  }

  public boolean supportsResultSetConcurrency(int type, int concurrency) {
    return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
  }

  public boolean supportsResultSetHoldability(int holdability) {
    return holdability == connection.getHoldability();
  }

  public String getSQLKeywords() throws SQLException {
    try (ResultSet words =
        list(
            "SELECT string_agg(keyword_name, ',') FROM duckdb_keywords() WHERE keyword_category ="
                + " 'reserved'")) {
      words.next();
      return words.getString(1);
    }
  }

  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    Optional<String> emptyListing = EmptyListings.query(method.getName());
    if (emptyListing.isPresent()) {
      return list(emptyListing.get());
    }
    return switch (method.getName()) {
      case "getConnection" -> connection.jdbc();
      case "getURL" -> connection.address().toString();
      case "getUserName" -> connection.address().options().getOrDefault("meta_user", "");
      case "isReadOnly" -> connection.isReadOnly();
      case "getDatabaseProductName" -> "Pintail";
      case "getDriverName" -> "Pintail JDBC driver";
      case "getDatabaseProductVersion", "getDriverVersion" -> VERSION;
      case "getDatabaseMajorVersion", "getDriverMajorVersion" -> PintailDriver.MAJOR_VERSION;
      case "getDatabaseMinorVersion", "getDriverMinorVersion" -> PintailDriver.MINOR_VERSION;
      case "getJDBCMajorVersion" -> JDBC_MAJOR_VERSION;
      case "getJDBCMinorVersion" -> JDBC_MINOR_VERSION;
      case "getDefaultTransactionIsolation" -> connection.getTransactionIsolation();
      case "getResultSetHoldability" -> connection.getHoldability();
      case "getSQLStateType" -> DatabaseMetaData.sqlStateSQL;
      case "getRowIdLifetime" -> RowIdLifetime.ROWID_UNSUPPORTED;
      // These list the functions of the {fn ...} escape, which is not translated.
      case "getNumericFunctions",
          "getStringFunctions",
          "getSystemFunctions",
          "getTimeDateFunctions" ->
          "";
      case "supportsMultipleResultSets",
          "supportsOpenCursorsAcrossCommit",
          "supportsOpenCursorsAcrossRollback",
          "supportsOpenStatementsAcrossCommit",
          "supportsOpenStatementsAcrossRollback",
          "locatorsUpdateCopy",
          "storesMixedCaseQuotedIdentifiers" ->
          true;
      // Names keep their case, but it does not tell them apart, even in quotes.
      case "supportsMixedCaseIdentifiers", "supportsMixedCaseQuotedIdentifiers" -> false;
      case "autoCommitFailureClosesAllResultSets",
          "generatedKeyAlwaysReturned",
          "ownUpdatesAreVisible",
          "ownDeletesAreVisible",
          "ownInsertsAreVisible",
          "othersUpdatesAreVisible",
          "othersDeletesAreVisible",
          "othersInsertsAreVisible",
          "updatesAreDetected",
          "deletesAreDetected",
          "insertsAreDetected" ->
          false;
      default -> forward(engine, method, arguments);
    };
  }
}
