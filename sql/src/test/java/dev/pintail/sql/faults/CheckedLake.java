package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.model.file.TableLayout;
import dev.pintail.scan.LakeReader;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A new lake, with a record of what each of its snapshots must hold. */
final class CheckedLake implements AutoCloseable {
  private final Site site;
  private final LocalWriter session;
  private final NavigableMap<Long, Contents> history = new TreeMap<>();
  private int strays;

  CheckedLake(Site site) {
    this(site, Calls.Interceptor.NONE);
  }

  CheckedLake(Site site, Calls.Interceptor interceptor) {
    this.site = site;
    this.session = LocalWriter.on(site, interceptor);
    session.run(
        "BEGIN",
        "CREATE TABLE a (id BIGINT, v BIGINT)",
        "CREATE TABLE b (id BIGINT, v BIGINT)",
        // So that CHECKPOINT does all of its jobs.
        "CALL lake.set_option('expire_older_than', '1 microsecond')",
        "CALL lake.set_option('delete_older_than', '1 microsecond')",
        "CALL lake.set_option('rewrite_delete_threshold', 0.5)",
        "COMMIT");
    history.put(0L, Contents.NONE);
    history.put(1L, Contents.NONE.with("a", Contents.Table.EMPTY).with("b", Contents.Table.EMPTY));
  }

  LocalWriter session() {
    return session;
  }

  /** Gives the operation work to do, and returns its statements. */
  Step prepare(Operation operation) {
    operation.groundwork().forEach(this::perform);
    if (operation == Operation.REMOVE_ORPHANS || operation == Operation.CHECKPOINT) {
      leaveStrayFile();
    }
    return operation.plan(history.lastEntry().getValue());
  }

  /** Runs an operation that must succeed. */
  void perform(Operation operation) {
    Step step = prepare(operation);
    session.run(step.statements());
    record(step, Optional.empty());
  }

  /** Runs a step that may fail, and returns the failure. Pass it to {@link #check}. */
  static Optional<LakeException> attempt(Step step, Writer writer) {
    try {
      writer.run(step.statements());
      return Optional.empty();
    } catch (LakeException failure) {
      return Optional.of(failure);
    }
  }

  /**
   * Checks that the lake agrees with what a step's writer was told.
   *
   * @return whether the lake has other snapshots than before
   */
  boolean check(Step step, Optional<LakeException> failure) {
    boolean changed = record(step, failure);
    assertThat(read(session, history.lastKey(), ""))
        .as("the rows after %s", describe(step, failure))
        .isEqualTo(history.lastEntry().getValue().lines());
    // A cache could still serve a file that has been deleted.
    assertThat(storedFiles())
        .as("the files after %s", describe(step, failure))
        .containsAll(filesInUse());
    return changed;
  }

  /** Reads every snapshot that has not expired. */
  void checkHistory() {
    history.forEach(
        (id, contents) ->
            assertThat(read(session, id, " AT (VERSION => %d)".formatted(id)))
                .as("snapshot %d", id)
                .isEqualTo(contents.lines()));
  }

  /** The last checks: a newcomer sees the same, and maintenance removes all that was left over. */
  void audit() {
    detach();
    LocalFile.deleteScratch(site.scratch().resolve("cache"));
    attach();
    checkHistory();
    perform(Operation.EXPIRE);
    session.run(Operation.CLEAN_UP.plan(Contents.NONE).statements());
    perform(Operation.REMOVE_ORPHANS);
    checkHistory();
    Set<String> unused = storedFiles();
    assertThat(unused).containsAll(filesInUse());
    unused.removeAll(filesInUse());
    assertThat(unused).as("files that nothing will ever remove").isEmpty();
  }

  /** Closes the catalog, and with it all that is remembered of it. */
  void detach() {
    session.run("USE memory", "DETACH lake");
  }

  void attach() {
    session.run(site.attachSql());
  }

  @Override
  public void close() {
    session.close();
  }

  private boolean record(Step step, Optional<LakeException> failure) {
    List<Long> before = List.copyOf(history.keySet());
    List<Long> found =
        session.lake().history().snapshots().stream().map(info -> info.snapshot().id()).toList();
    List<Long> ifDone = new ArrayList<>(before);
    switch (step.effect()) {
      case ADDS_ONE -> ifDone.add(history.lastKey() + 1);
      case LEAVES_ONLY_THE_NEWEST -> ifDone.retainAll(List.of(history.lastKey()));
      case NONE, ANY -> {}
    }
    if (step.effect() != Step.Effect.ANY) {
      List<List<Long>> allowed =
          failure.isEmpty()
              ? List.of(ifDone)
              : failure.get().code() == ErrorCode.COMMIT_UNKNOWN
                  ? List.of(before, ifDone)
                  : List.of(before);
      assertThat(allowed).as("the snapshots after %s", describe(step, failure)).contains(found);
    }
    history.keySet().retainAll(found);
    found.forEach(id -> history.putIfAbsent(id, step.after()));
    return !found.equals(before);
  }

  private static List<String> read(LocalWriter reader, long snapshot, String at) {
    List<String> lines = new ArrayList<>();
    List<Table> tables = List.copyOf(reader.lake().history().at(snapshot).definitions().tables());
    for (String name : tables.stream().map(Table::name).sorted().toList()) {
      lines.add(name);
      lines.addAll(reader.query("SELECT * FROM %s%s ORDER BY id".formatted(name, at)));
    }
    return lines;
  }

  private Set<String> filesInUse() {
    Set<String> paths = new TreeSet<>();
    LakeReader latest = session.lake().latest();
    for (Table table : latest.definitions().tables()) {
      TableLayout layout = latest.layout(table);
      layout
          .files()
          .forEach(
              file -> {
                paths.add(file.path());
                layout.deleteFilesOf(file.id()).forEach(of -> paths.add(of.stored().path()));
              });
    }
    return paths;
  }

  private Set<String> storedFiles() {
    return new TreeSet<>(
        session.lake().storage().list(site.dataPath()).stream()
            .map(Storage.Entry::path)
            .filter(path -> !path.contains("/_pintail.owner/"))
            .toList());
  }

  private void leaveStrayFile() {
    try {
      Path file = Files.writeString(site.scratch().resolve("stray"), "left by a crash");
      String path = "%smain/a/stray-%d.parquet".formatted(site.dataPath(), strays++);
      session.lake().storage().put(Map.of(path, file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String describe(Step step, Optional<LakeException> failure) {
    return step.statements()
        + failure.map(e -> " failed with " + e.code() + ": " + e.getMessage()).orElse(" succeeded");
  }
}
