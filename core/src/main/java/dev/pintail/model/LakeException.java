package dev.pintail.model;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Any failure that Pintail reports. The message names the cause, and is fit to show to a user. */
public final class LakeException extends RuntimeException {
  private final ErrorCode code;

  public LakeException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public LakeException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
