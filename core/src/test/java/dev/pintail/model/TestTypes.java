package dev.pintail.model;

import java.util.List;

/** Lets tables of test cases name their types. */
final class TestTypes {
  private TestTypes() {}

  static Type named(String formatName) {
    return Type.fromFormatName(formatName, List.of()).orElseThrow();
  }
}
