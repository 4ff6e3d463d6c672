package dev.pintail.internal.catalog.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.Storage;
import java.io.File;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The batches of files that cleanups are deleting, or have deleted lately. They begin and end under
 * the write lock, and the files go in between. Commits know a file by a digest, which every role
 * may read, as each that writes has to.
 */
public final class DeletionStore {
  /** A commit that takes longer than this to look for its files may have to look again. */
  private static final Duration MEMORY = Duration.ofMinutes(10);

  private static final String IN_DATA_PATH = "./";

  /** A deletion that has not ended. Its cleanup may be at work, stalled or dead. */
  public record Pending(String id, Instant begun, List<String> paths) {}

  /** The digests of files that may go at any moment, and of those that may have gone. */
  public record Digests(Set<String> doomed, Set<String> ended) {}

  private DeletionStore() {}

  /**
   * Gives for each path a digest that is the same for all its spellings, and wherever the data path
   * is mounted. It asks the storage.
   */
  public static UnaryOperator<String> digester(Storage storage, String dataPath) {
    String root =
        LakePaths.asDirectory(storage.identity(dataPath).replace(File.separatorChar, '/'));
    return path -> {
      // A file that is missing keeps the links among its directories.
      String identity = storage.identity(path).replace(File.separatorChar, '/');
      String place = portable(identity, identity.startsWith(root) ? root : dataPath);
      return Long.toHexString(
          UUID.nameUUIDFromBytes(place.getBytes(UTF_8)).getMostSignificantBits());
    };
  }

  /** From now on, no commit registers these files. */
  public static void begin(
      CatalogSession session, String id, String dataPath, Map<String, String> digestsByPath) {
    if (!State.prepare(session, StateTable.DELETION)) {
      StateTable.DELETION.create(
          session); // There is no doing without it, so let the catalog refuse.
    }
    session.execute("DELETE FROM pintail_deletion WHERE id = ?", id);
    session.execute(
        "INSERT INTO pintail_deletion VALUES (?, ?, NULL, ?, ?)",
        id,
        session.now().toEpochMilli(),
        String.join(" ", digestsByPath.values()),
        digestsByPath.keySet().stream()
            .map(path -> URLEncoder.encode(portable(path, dataPath), UTF_8))
            .collect(joining(" ")));
    DeletionSignal next = nextSignal(session);
    signal(session, new DeletionSignal(next.floor(), next.serial(), true));
  }

  /** The files that are still there may be registered again. */
  public static void end(CatalogSession session, String id) {
    DeletionSignal next = nextSignal(session);
    String old = " FROM pintail_deletion WHERE ended IS NOT NULL AND begun < ?";
    long limit = session.now().minus(MEMORY).toEpochMilli();
    long forgotten = session.one("SELECT max(ended)" + old, row -> row.number(1), limit);
    session.execute("DELETE" + old, limit);
    session.execute(
        "UPDATE pintail_deletion SET ended = ?, paths = NULL WHERE id = ?", next.serial(), id);
    boolean underWay = session.finds("SELECT 1 FROM pintail_deletion WHERE ended IS NULL");
    long floor = Math.min(next.serial(), Math.max(next.floor(), forgotten));
    signal(session, new DeletionSignal(floor, next.serial(), underWay));
  }

  public static List<Pending> pending(CatalogSession session, String dataPath) {
    if (!StateTable.DELETION.exists(session)) {
      return List.of();
    }
    return session.query(
        "SELECT id, begun, paths FROM pintail_deletion WHERE ended IS NULL ORDER BY begun",
        row ->
            new Pending(
                row.text(1),
                Instant.ofEpochMilli(row.number(2)),
                words(row.text(3)).stream()
                    .map(word -> URLDecoder.decode(word, UTF_8))
                    .map(
                        path ->
                            path.startsWith(IN_DATA_PATH)
                                ? dataPath + path.substring(IN_DATA_PATH.length())
                                : path)
                    .toList()));
  }

  /** What is being deleted, and what has been since the signal had a value. */
  public static Digests since(CatalogSession session, @Nullable String signal) {
    Digests digests = new Digests(new HashSet<>(), new HashSet<>());
    if (StateTable.DELETION.exists(session)) {
      session.forEach(
          "SELECT ended IS NULL, digests FROM pintail_deletion WHERE ended IS NULL OR ended > ?",
          row -> (row.flag(1) ? digests.doomed : digests.ended).addAll(words(row.text(2))),
          DeletionSignal.parse(signal).map(DeletionSignal::serial).orElse(Long.MAX_VALUE));
    }
    return digests;
  }

  /** Serials follow the clock, so that a restored catalog does not give them out again. */
  private static DeletionSignal nextSignal(CatalogSession session) {
    long now = session.now().toEpochMilli() * 1_000;
    return DeletionSignal.parse(OptionStore.read(session).get().get(DeletionSignal.KEY))
        .map(
            last ->
                new DeletionSignal(last.floor(), Math.max(last.serial() + 1, now), last.underWay()))
        .orElseGet(() -> new DeletionSignal(now, now, false));
  }

  private static void signal(CatalogSession session, DeletionSignal signal) {
    Writes writes = new Writes();
    OptionStore.set(writes, DeletionSignal.KEY, signal.text());
    writes.applyTo(session);
  }

  private static String portable(String path, String directory) {
    return path.startsWith(directory) ? IN_DATA_PATH + path.substring(directory.length()) : path;
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }
}
