package dev.pintail.testkit.interleaving;

/** A row as one statement wrote it. It equals no other, as an update may change no value. */
final class Version {
  final Row row;

  Version(Row row) {
    this.row = row;
  }
}
