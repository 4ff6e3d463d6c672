package dev.pintail.testkit.history;

/** The lake did something that the model rules out. */
public final class Mismatch extends RuntimeException {
  public Mismatch(String message) {
    super(message);
  }
}
