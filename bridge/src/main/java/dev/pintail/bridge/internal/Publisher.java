package dev.pintail.bridge.internal;

import static java.util.Objects.requireNonNull;

import dev.pintail.bridge.internal.delta.DeltaPublication;
import dev.pintail.bridge.internal.iceberg.IcebergLog;
import dev.pintail.bridge.internal.iceberg.IcebergPublication;
import dev.pintail.bridge.internal.view.Format;
import dev.pintail.bridge.internal.view.Publication;
import dev.pintail.bridge.internal.view.TableView;
import dev.pintail.bridge.internal.view.TableViews;
import dev.pintail.bridge.internal.view.Versions;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.maintenance.Claim;
import dev.pintail.maintenance.Claims;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.Options;
import dev.pintail.model.RowSet;
import dev.pintail.model.Settings;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.procedure.Call;
import dev.pintail.scan.History;
import dev.pintail.scan.LakeReader;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.Transaction;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes Delta or Iceberg metadata over the files of a table. */
public final class Publisher {
  private static final Settings RETRIES = Settings.DEFAULT.withRetries(4, Duration.ZERO, 1);
  private static final String OWN_DIRECTORY = "_pintail/";

  // The notes of a claim.
  private static final String FORMAT = "format";
  private static final String TABLE_NAME = "table";
  private static final String TABLE_UUID = "uuid";
  private static final String VERSION_BEFORE = "before";
  private static final String VERSION_AFTER = "after";

  private final Workbench bench;
  private final Format format;
  private final TableName name;
  private final Claims claims;

  /** Whether each snapshot since the last published one becomes a version too. */
  private final boolean withHistory;

  public Publisher(Call call) {
    this.bench = Workbench.of(call);
    this.format = Format.named(call.arguments().text("format").orElse(null));
    this.name = call.tableName();
    this.claims = bench.lake().maintenance().claims();
    this.withHistory = call.arguments().flag("history", false);
  }

  /** Publishes the table as it is now, and gives the procedure's row. */
  public List<@Nullable Object> publish() {
    return RETRIES.retrying(this::attempt);
  }

  /**
   * Deletes all that was published of a table, which may have been dropped since, and lets cleanup
   * have the files that only it used. Returns its location.
   */
  public String remove() {
    LakeReader lake = bench.lake().latest();
    Optional<Table> table = lake.definitions().findTable(name);
    List<Claim> all = claimsOfFormat();
    Claim claim =
        table
            .flatMap(found -> withNote(all, TABLE_UUID, found.uuid().toString()))
            .or(() -> withNote(all, TABLE_NAME, Names.fold(name.toString())))
            .or(() -> table.flatMap(found -> lostClaim(lake, found)))
            .orElseThrow(
                () ->
                    ErrorCode.NOT_FOUND.error(
                        "Table \"%s\" is not published as %s.", name, format));
    String root = rootOf(claim);
    List<String> directories =
        format == Format.DELTA ? DeltaPublication.directories(root) : List.of(root);
    claims.release(claim.holder(), bench.options(), () -> empty(directories));
    return Workbench.withoutSlash(root);
  }

  /** A publisher that took this process for dead may have built on the versions that go. */
  private void empty(List<String> directories) {
    Storage storage = bench.storage();
    Set<Storage.Entry> seen = new HashSet<>();
    List<String> found;
    do {
      // The oldest go first, so that a reader never takes an old version for the newest.
      found =
          directories.stream()
              .flatMap(directory -> storage.list(directory).stream())
              .filter(seen::add)
              .map(Storage.Entry::path)
              .toList();
      storage.delete(found);
    } while (!found.isEmpty());
  }

  private List<@Nullable Object> attempt() {
    Options options;
    History history;
    long head;
    try (Transaction transaction = bench.lake().begin()) {
      options = transaction.options();
      TableViews.requireUnencrypted(options);
      transaction.requireWritable();
      history = transaction.history();
      head = transaction.snapshot().id();
    }
    LakeReader newest = history.at(head);
    Table table = newest.table(name);
    String directory = directoryFor(newest, table);
    String root = bench.absolute(directory);
    Publication publication = open(root);
    if (publication.snapshotId() > head) {
      throw ErrorCode.CONFLICT.error(
          "\"%s\" already shows snapshot %s, which is after this lake's newest, %s. If the catalog"
              + " was restored, remove the published table first.",
          root, publication.snapshotId(), head);
    }
    if (withHistory) {
      for (SnapshotInfo info :
          Versions.of(
              history, newest.definitions().nameOf(table), table, publication.snapshotId())) {
        LakeReader reader =
            info.snapshot().id() == head ? newest : history.at(info.snapshot().id());
        reader.definitions().findTable(table.id()).ifPresent(then -> publication.add(reader, then));
      }
    }
    TableView view = publication.add(newest, table);
    List<String> files =
        newest.plan(table, Filter.all()).files().stream().map(task -> task.file().path()).toList();
    Publication.Span span = publication.span();
    claims.make(
        claim(table, directory, files, span),
        options,
        publication::commit,
        earlier -> spanOf(earlier).mayFollow(span));
    return RowSet.row(
        Workbench.withoutSlash(root),
        publication.metadataFile(),
        publication.version(),
        publication.snapshotId(),
        (long) view.parts().size(),
        view.parts().stream()
            .filter(part -> part.file().path().startsWith(root + derivedDirectory()))
            .count());
  }

  /** A catalog that was restored from before the first publishing knows nothing of it. */
  private Optional<Claim> lostClaim(LakeReader lake, Table table) {
    return Optional.of(directoryFor(lake, table))
        .filter(directory -> open(bench.absolute(directory)).snapshotId() >= 0)
        .map(directory -> claim(table, directory, List.of(), new Publication.Span(0, 0)));
  }

  private static Publication.Span spanOf(Claim claim) {
    return new Publication.Span(
        Long.parseLong(claim.notes().getOrDefault(VERSION_BEFORE, "0")),
        Long.parseLong(claim.notes().getOrDefault(VERSION_AFTER, "0")));
  }

  private Claim claim(Table table, String directory, List<String> files, Publication.Span span) {
    return new Claim(
        format.key() + "-" + claims.markOf(directory),
        Map.of(
            FORMAT, format.key(),
            TABLE_NAME, Names.fold(name.toString()),
            TABLE_UUID, table.uuid().toString(),
            VERSION_BEFORE, Long.toString(span.before()),
            VERSION_AFTER, Long.toString(span.after())),
        files,
        List.of(),
        directory + derivedDirectory());
  }

  private Publication open(String root) {
    return format == Format.DELTA
        ? new DeltaPublication(bench, root)
        : new IcebergPublication(bench, root);
  }

  /** Below the root. */
  private String derivedDirectory() {
    return format == Format.DELTA
        ? DeltaPublication.DERIVED_DIRECTORY
        : IcebergLog.DERIVED_DIRECTORY;
  }

  /**
   * Delta gets the table's own directory, as catalogs grant access only to what is below a table's
   * location. A table that replaces another carries on its log, unless the other lives on under a
   * new name.
   */
  private String directoryFor(LakeReader lake, Table table) {
    String stem = table.directory() + OWN_DIRECTORY + format.key();
    String usual = format == Format.DELTA ? table.directory() : stem + "/";
    String separate = stem + "-" + table.uuid() + "/";
    List<Table> neighbours =
        lake.definitions().tables().stream()
            .filter(other -> other.directory().equals(table.directory()))
            .filter(other -> !other.id().equals(table.id()))
            .toList();
    if (neighbours.isEmpty() && bench.storage().list(separate).isEmpty()) {
      return usual;
    }
    List<Claim> all = claimsOfFormat();
    Function<Table, Optional<String>> placeOf =
        some -> withNote(all, TABLE_UUID, some.uuid().toString()).map(this::rootOf);
    Optional<String> own = placeOf.apply(table);
    String wanted = bench.absolute(usual);
    boolean mayUse =
        own.isPresent()
            ? own.get().equals(wanted)
            : neighbours.stream()
                .noneMatch(other -> placeOf.apply(other).filter(wanted::equals).isPresent());
    return mayUse ? usual : separate;
  }

  private List<Claim> claimsOfFormat() {
    return claims.all().stream()
        .filter(claim -> format.key().equals(claim.notes().get(FORMAT)))
        .toList();
  }

  private static Optional<Claim> withNote(List<Claim> all, String key, String value) {
    return all.stream().filter(claim -> value.equals(claim.notes().get(key))).findFirst();
  }

  private String rootOf(Claim claim) {
    String derived = bench.absolute(requireNonNull(claim.derivedDirectory()));
    return derived.substring(0, derived.length() - derivedDirectory().length());
  }
}
