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
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Options;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.scan.History;
import dev.pintail.scan.LakeReader;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Writes Delta or Iceberg metadata over the files of a lake's tables. */
public final class Publisher {
  private static final int ATTEMPTS = 5;
  private static final String OWN_DIRECTORY = "_pintail/";

  // The notes of a claim.
  private static final String FORMAT = "format";
  private static final String TABLE_NAME = "table";
  private static final String TABLE_UUID = "uuid";

  /**
   * The newest version of a published table.
   *
   * @param location the directory that readers open
   * @param version what readers give to travel to it: a Delta version or an Iceberg snapshot id
   * @param snapshotId the lake's snapshot that it was made from
   * @param files how many data files it lists
   * @param copies how many of them are not the lake's own, but converted or made of inlined rows
   */
  public record Published(
      String location,
      String metadataFile,
      long version,
      long snapshotId,
      long files,
      long copies) {}

  private final Workbench bench;
  private final Format format;
  private final Claims claims;

  public Publisher(Workbench bench, Format format) {
    this.bench = bench;
    this.format = format;
    this.claims = bench.lake().retention().claims();
  }

  /**
   * Publishes a table as it is now.
   *
   * @param withHistory whether each snapshot since the last published one becomes a version too
   */
  public Published publish(TableName name, boolean withHistory) {
    for (int attempt = 1; ; attempt++) {
      try {
        return attempt(name, withHistory);
      } catch (LakeException e) {
        if (e.code() != ErrorCode.CONFLICT || attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /**
   * Deletes all that was published of a table, which may have been dropped since, and lets cleanup
   * have the files that only it used. Returns its location.
   */
  public String remove(TableName name) {
    Optional<Table> table = bench.lake().latest().definitions().findTable(name);
    List<Claim> all = claimsOfFormat();
    Claim claim =
        table
            .flatMap(found -> withNote(all, TABLE_UUID, found.uuid().toString()))
            .or(() -> withNote(all, TABLE_NAME, Names.fold(name.toString())))
            .orElseThrow(
                () ->
                    new LakeException(
                        ErrorCode.NOT_FOUND,
                        "Table \"%s\" is not published as %s.".formatted(name, format)));
    String root = rootOf(claim);
    Storage storage = bench.storage();
    claims.release(
        claim.holder(),
        bench.options(),
        () -> {
          for (String directory :
              format == Format.DELTA ? DeltaPublication.directories(root) : List.of(root)) {
            // The oldest go first, so that a reader never takes an old version for the newest.
            storage.delete(storage.list(directory).stream().map(Storage.Entry::path).toList());
          }
        });
    return withoutSlash(root);
  }

  private Published attempt(TableName name, boolean withHistory) {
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
    Publication publication =
        format == Format.DELTA
            ? new DeltaPublication(bench, root)
            : new IcebergPublication(bench, root);
    if (publication.snapshotId() > head) {
      throw new LakeException(
          ErrorCode.CONFLICT,
          "\"%s\" already shows snapshot %s, which is after this lake's newest, %s. If the catalog was restored, remove the published table first."
              .formatted(root, publication.snapshotId(), head));
    }
    if (withHistory) {
      for (SnapshotInfo info :
          Versions.of(
              history, newest.definitions().nameOf(table), table, publication.snapshotId())) {
        LakeReader reader =
            info.snapshot().id() == head ? newest : history.at(info.snapshot().id());
        reader
            .definitions()
            .findTable(table.id())
            .ifPresent(then -> add(publication, reader, then));
      }
    }
    TableView view = add(publication, newest, table);
    claims.make(
        new Claim(
            format.key() + "-" + claims.markOf(directory),
            Map.of(
                FORMAT, format.key(),
                TABLE_NAME, Names.fold(name.toString()),
                TABLE_UUID, table.uuid().toString()),
            newest.plan(table, Filter.all()).files().stream()
                .map(task -> task.file().path())
                .toList(),
            List.of(),
            directory + publication.derivedDirectory().substring(root.length())),
        options,
        publication::commit);
    return new Published(
        withoutSlash(root),
        publication.metadataFile(),
        publication.version(),
        publication.snapshotId(),
        view.parts().size(),
        view.parts().stream()
            .filter(part -> part.file().path().startsWith(publication.derivedDirectory()))
            .count());
  }

  private TableView add(Publication publication, LakeReader reader, Table table) {
    TableView view =
        TableViews.of(
            bench, format, reader, table, publication.derivedDirectory(), publication.previous());
    publication.add(view);
    return view;
  }

  /**
   * Delta gets the table's own directory, as catalogs grant access only to what is below a table's
   * location. A table that replaces another carries on its log, unless the other lives on under a
   * new name.
   */
  private String directoryFor(LakeReader lake, Table table) {
    String usual =
        format == Format.DELTA
            ? table.directory()
            : table.directory() + OWN_DIRECTORY + format.key() + "/";
    String separate = table.directory() + OWN_DIRECTORY + format.key() + "-" + table.uuid() + "/";
    List<Table> neighbours =
        lake.definitions().tables().stream()
            .filter(
                other ->
                    other.directory().equals(table.directory()) && !other.id().equals(table.id()))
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
    String below =
        format == Format.DELTA ? DeltaPublication.DERIVED_DIRECTORY : IcebergLog.DERIVED_DIRECTORY;
    return derived.substring(0, derived.length() - below.length());
  }

  private static String withoutSlash(String directory) {
    return directory.substring(0, directory.length() - 1);
  }
}
