package dev.pintail.sql.faults;

import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a lake is, and how to reach it.
 *
 * @param secrets statements to run before attaching
 * @param options further options of ATTACH, each after a comma
 * @param scratch a directory for caches and temporary files
 */
record Site(String location, String dataPath, List<String> secrets, String options, Path scratch) {
  static Site local(TestCatalog catalog, Path directory) {
    return local(catalog.newLocation(directory), directory);
  }

  static Site local(String location, Path directory) {
    return new Site(location, directory.resolve("data") + "/", List.of(), "", directory);
  }

  /** The same catalog, with its files in a new bucket that is reached on the given port. */
  Site onS3(int port) {
    return new Site(
        location,
        TestS3.shared().newBucket() + "lake/",
        List.of(TestS3.createSecretSql(port)),
        options,
        scratch);
  }

  Site with(String option) {
    return new Site(location, dataPath, secrets, options + ", " + option, scratch);
  }

  Site at(String otherLocation) {
    return new Site(otherLocation, dataPath, secrets, options, scratch);
  }

  List<String> attachSql() {
    List<String> statements = new ArrayList<>(secrets);
    statements.add(
        "ATTACH 'ducklake:%s' AS lake (DATA_PATH '%s'%s)".formatted(location, dataPath, options));
    statements.add("USE lake");
    return statements;
  }
}
