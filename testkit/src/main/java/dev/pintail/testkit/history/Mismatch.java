package dev.pintail.testkit.history;

/** The lake did something that the model rules out. */
final class Mismatch extends RuntimeException {
  Mismatch(String message) {
    super(message);
  }
}
