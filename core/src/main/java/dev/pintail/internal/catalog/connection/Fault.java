package dev.pintail.internal.catalog.connection;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.sql.SQLException;
import java.util.Arrays;

/** The causes for which a catalog database fails. */
public enum Fault {
  CONNECTION(ErrorCode.CATALOG, "cannot be reached"),
  CONNECTIONS(ErrorCode.CATALOG, "takes no more connections"),
  LOGIN(ErrorCode.LOGIN, "refused the login"),
  PERMISSION(ErrorCode.PERMISSION, "denied access"),
  MISSING(ErrorCode.NOT_FOUND, "does not exist"),
  READ_ONLY(ErrorCode.READ_ONLY, "is read-only"),
  LOCKED(ErrorCode.LOCKED, "is locked by another program"),
  CONTENDED(ErrorCode.CONFLICT, "was changed by other writers at every try"),
  CANCELLED(ErrorCode.CANCELLED, "cancelled the request"),
  DISK_FULL(ErrorCode.DISK_FULL, "is out of disk space"),
  LIMIT(ErrorCode.LIMIT, "has reached a limit of its database"),
  ENCODING(
      ErrorCode.INVALID_VALUE,
      "cannot hold a character of a name, a comment or other text in its database's encoding. A"
          + " UTF8 database holds all but NUL"),
  VALUE(ErrorCode.INVALID_VALUE, "refused a value"),
  CONSTRAINT(ErrorCode.CONSTRAINT, "refused a row"),
  UNSUPPORTED(ErrorCode.UNSUPPORTED, "does not support a request"),
  IO(ErrorCode.STORAGE, "cannot be read or written"),
  CORRUPT(ErrorCode.CORRUPT, "is damaged, or is no database of its kind"),
  OTHER(ErrorCode.CATALOG_REFUSED, "failed");

  private final ErrorCode code;
  private final String predicate;

  Fault(ErrorCode code, String predicate) {
    this.code = code;
    this.predicate = predicate;
  }

  public LakeException exception(String catalog, SQLException cause) {
    return code.error(cause, "The catalog %s %s: %s", catalog, predicate, cause.getMessage());
  }

  /** By the standard's SQLStates, with PostgreSQL's additions. */
  public static Fault ofState(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    return switch (state) {
      case "08004" -> LOGIN;
      // PgBouncer has this one state for all its errors.
      case "08P01" -> says(e, "authentication failed") ? LOGIN : CONNECTION;
      case "25006" -> READ_ONLY;
      case "25P03", "25P04" -> CONNECTION;
      case "22P05", "22021" -> ENCODING;
      case "3D000" -> MISSING;
      // To a role that may not use a schema, it does not exist.
      case "42501", "3F000" -> PERMISSION;
      case "42P01", "42703", "XX001", "XX002" -> CORRUPT;
      case "53100" -> DISK_FULL;
      case "53300" -> CONNECTIONS;
      case "55P03" -> LOCKED;
      case "57014" -> CANCELLED;
      default ->
          switch (state.substring(0, Math.min(2, state.length()))) {
            case "08", "57" -> CONNECTION;
            case "0A" -> UNSUPPORTED;
            case "22" -> VALUE;
            case "23" -> CONSTRAINT;
            case "28" -> LOGIN;
            case "40" -> CONTENDED;
            case "53", "54" -> LIMIT;
            case "58" -> IO;
            default -> OTHER;
          };
    };
  }

  public static boolean says(SQLException e, String... phrases) {
    return Arrays.stream(phrases).anyMatch(String.valueOf(e.getMessage())::contains);
  }
}
