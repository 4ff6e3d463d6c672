package dev.pintail.bridge.internal.iceberg;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.RESTException;

/** Turns the many exceptions of Iceberg's library into ours. */
final class IcebergErrors {
  private IcebergErrors() {}

  /** {@code what} names the file or the catalog that the work reads. */
  static <T> T reading(String what, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      Throwable root = e;
      while (!(root instanceof LakeException) && root.getCause() != null) {
        root = root.getCause();
      }
      if (root instanceof LakeException own) {
        throw own;
      }
      throw new LakeException(
          codeOf(e),
          "Cannot read the Iceberg metadata of \"%s\": %s"
              .formatted(
                  what,
                  requireNonNullElse(root.getMessage(), root.toString())
                      .lines()
                      .findFirst()
                      .orElse("")),
          e);
    }
  }

  private static ErrorCode codeOf(RuntimeException e) {
    if (e instanceof NoSuchTableException || e instanceof NoSuchNamespaceException) {
      return ErrorCode.NOT_FOUND;
    }
    return e instanceof RESTException ? ErrorCode.CATALOG : ErrorCode.CORRUPT;
  }
}
