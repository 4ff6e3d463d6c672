package dev.pintail.engine.duckdb;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives DuckDB's errors our codes. */
public final class EngineErrors {
  private static final Pattern KIND = Pattern.compile("([A-Za-z ]{2,30}?) Error: ");
  private static final String WRAPPER_END = "pending query result\nError: ";

  private EngineErrors() {}

  public static LakeException translate(SQLException e) {
    String message = String.valueOf(e.getMessage());
    int wrapper = message.indexOf(WRAPPER_END);
    message = wrapper < 0 ? message : message.substring(wrapper + WRAPPER_END.length());
    // The quoted SQL is ours, not the user's, and may hold a key.
    int quotedSql = message.indexOf("\n\nLINE ");
    message = (quotedSql < 0 ? message : message.substring(0, quotedSql)).strip();
    if (message.startsWith("INTERRUPT")) {
      return new LakeException(ErrorCode.CANCELLED, "The statement was cancelled.");
    }
    if (message.contains("httpfs") && message.contains("xtension")) {
      // The message would quote the URL, which may hold keys.
      return new LakeException(
          ErrorCode.UNSUPPORTED,
          "Remote files are not supported outside a lake. Register Parquet files in S3 with"
              + " ducklake_add_data_files, or copy them to a local disk.");
    }
    Matcher kind = KIND.matcher(message);
    return new LakeException(code(kind.lookingAt() ? kind.group(1) : "", message), message);
  }

  private static ErrorCode code(String kind, String message) {
    return switch (Names.fold(kind)) {
      case "parser", "syntax" -> ErrorCode.SYNTAX;
      case "catalog" ->
          message.contains("already exists") ? ErrorCode.ALREADY_EXISTS : ErrorCode.NOT_FOUND;
      case "dependency" -> ErrorCode.IN_USE;
      case "conversion", "out of range", "invalid input", "divide by zero", "decimal", "invalid" ->
          ErrorCode.INVALID_VALUE;
      case "constraint" -> ErrorCode.CONSTRAINT;
      case "io", "http", "serialization" -> ErrorCode.STORAGE;
      case "transactioncontext" ->
          message.contains("onflict") ? ErrorCode.CONFLICT : ErrorCode.TRANSACTION_STATE;
      case "not implemented", "missing extension", "extension autoloading" -> ErrorCode.UNSUPPORTED;

      case "out of memory" -> ErrorCode.LIMIT;
      case "internal", "fatal" -> ErrorCode.INTERNAL;
      default -> ErrorCode.INVALID_STATEMENT;
    };
  }
}
