package dev.pintail.internal.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.connection.CatalogDatabase;
import dev.pintail.internal.catalog.state.ClaimStore;
import dev.pintail.internal.catalog.state.State;
import dev.pintail.internal.catalog.state.StateTable;
import dev.pintail.internal.storage.LocalStorage;
import dev.pintail.maintenance.Claim;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Settings;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.Storage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The claims as one look finds them: the rows of {@code pintail_claim}, and the files of their
 * former home that no row speaks for. A claim's name is its holder's, a dot and a UUID, and its
 * content is JSON.
 */
final class StoredClaims {
  /** No schema has this directory, as a name with a dot never becomes one. */
  private static final String DIRECTORY = "_pintail.claims/";

  private static final String FILE_SUFFIX = ".json";
  private static final String IN_DATA_PATH = "./";
  private static final int MARK_LENGTH = "01234567-0123-0123".length();

  private final Catalog catalog;
  private final Storage storage;
  private final String dataPath;
  private final Map<String, Boolean> rows;
  private final Map<String, Storage.Entry> files = new TreeMap<>();

  StoredClaims(Catalog catalog, Storage storage) {
    this.catalog = catalog;
    this.storage = storage;
    this.dataPath = catalog.dataPath();
    // Rows first: a file may take a row's place meanwhile, but a row leaves a file where it is.
    this.rows = catalog.read(ClaimStore::names);
    for (Storage.Entry file : storage.list(dataPath + DIRECTORY)) {
      if (file.path().endsWith(FILE_SUFFIX) && !LocalStorage.isStaged(file.path())) {
        files.put(file.path().substring((dataPath + DIRECTORY).length()), file);
      }
    }
  }

  /** The first half of a UUID, which stands for one of the lake's files wherever the lake is. */
  static String markOf(String path, String dataPath) {
    return UUID.nameUUIDFromBytes(portable(path, dataPath).getBytes(UTF_8))
        .toString()
        .substring(0, MARK_LENGTH);
  }

  /** The claims that count, by name, but for those that are known already. */
  static Map<String, Claim> standing(Catalog catalog, Storage storage, Set<String> known) {
    Map<String, Claim> claims = new LinkedHashMap<>();
    while (true) {
      StoredClaims stored = new StoredClaims(catalog, storage);
      List<String> names =
          stored.names().filter(stored::counts).filter(name -> !known.contains(name)).toList();
      claims.keySet().retainAll(names);
      names.forEach(
          name -> claims.computeIfAbsent(name, unread -> stored.read(unread).orElse(null)));
      // One that has ended meanwhile may have a successor.
      if (claims.size() == names.size()) {
        return claims;
      }
    }
  }

  List<String> namesOf(String holder) {
    return names().filter(name -> holderOf(name).equals(holder)).toList();
  }

  /** Empty if the claim has ended, or is damaged. */
  Optional<Claim> readIfIntact(String name) {
    try {
      return read(name);
    } catch (LakeException e) {
      if (e.code() != ErrorCode.CORRUPT) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /**
   * Adds a claim, and returns its name.
   *
   * @param shared whether another catalog may clean up the data path, for which it must be a file
   */
  String add(Claim claim, boolean shared, Settings settings) {
    String name = claim.holder() + "." + LakePaths.newUuid();
    String json = json(claim);
    CatalogDatabase.Work<Boolean> putRow =
        session -> {
          boolean ready = State.prepare(session, StateTable.CLAIM);
          if (ready) {
            ClaimStore.put(session, name, json);
          }
          return ready;
        };
    if (!shared && catalog.write(settings, putRow)) {
      return name;
    }
    storage.write(dataPath + DIRECTORY + name + FILE_SUFFIX, json.getBytes(UTF_8));
    return name + FILE_SUFFIX;
  }

  /**
   * Ends claims in favour of another. If that one is a row, their files stay, as they are all that
   * a release without the table would find.
   */
  void replace(List<String> names, String successor, Settings settings) {
    if (successor.endsWith(FILE_SUFFIX)) {
      delete(names, settings);
    } else if (!names.isEmpty()) {
      catalog.change(
          settings,
          session -> {
            for (String name : names) {
              if (files.containsKey(name)) {
                ClaimStore.put(session, name, null);
              } else {
                ClaimStore.remove(session, name);
              }
            }
          });
    }
  }

  void delete(List<String> names, Settings settings) {
    if (names.isEmpty()) {
      return;
    }
    storage.delete(
        names.stream()
            .filter(name -> name.endsWith(FILE_SUFFIX))
            .map(name -> dataPath + DIRECTORY + name)
            .toList());
    catalog.change(
        settings,
        session -> {
          if (StateTable.CLAIM.exists(session)) {
            names.forEach(name -> ClaimStore.remove(session, name));
          }
        });
  }

  /**
   * Copies the files into rows, if this role may. One that is damaged stays for cleanup to find.
   */
  void copyFiles() {
    Map<String, String> fresh = new TreeMap<>();
    for (String name : files.keySet()) {
      if (!rows.containsKey(name)) {
        readIfIntact(name).ifPresent(claim -> fresh.put(name, json(claim)));
      }
    }
    if (fresh.isEmpty()) {
      return;
    }
    catalog.change(
        Settings.DEFAULT,
        session -> {
          if (State.prepare(session, StateTable.CLAIM)) {
            names().filter(this::isOvertaken).forEach(name -> ClaimStore.remove(session, name));
            fresh.keySet().removeAll(ClaimStore.names(session).keySet());
            fresh.forEach((name, json) -> ClaimStore.put(session, name, json));
          }
        });
  }

  /** Empty if the claim has ended. */
  private Optional<Claim> read(String name) {
    Storage.Entry file = rows.containsKey(name) ? null : files.get(name);
    return file == null
        ? catalog
            .read(session -> ClaimStore.content(session, name))
            .map(json -> parse(json, name + " in pintail_claim"))
        : contentOf(file).map(json -> parse(json, file.path()));
  }

  private Optional<String> contentOf(Storage.Entry file) {
    try {
      return Optional.of(new String(storage.read(file), UTF_8));
    } catch (LakeException e) {
      if (storage.find(file.path()).isPresent()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Claim parse(String json, String place) {
    try {
      return withPaths(
          requireNonNull(new Gson().fromJson(json, Claim.class)),
          path ->
              path.startsWith(IN_DATA_PATH)
                  ? dataPath + path.substring(IN_DATA_PATH.length())
                  : path);
    } catch (JsonParseException | NullPointerException e) {
      throw ErrorCode.CORRUPT.error(
          e,
          "\"%s\" is damaged. It lists files that cleanup must keep for a published or imported"
              + " table. Restore it.",
          place);
    }
  }

  private boolean counts(String name) {
    return rows.getOrDefault(name, true) && !isOvertaken(name);
  }

  /** Whether the file that a row was copied from has been replaced by another. */
  private boolean isOvertaken(String name) {
    return name.endsWith(FILE_SUFFIX)
        && !files.containsKey(name)
        && files.keySet().stream()
            .anyMatch(file -> !rows.containsKey(file) && holderOf(file).equals(holderOf(name)));
  }

  private Stream<String> names() {
    return Stream.concat(rows.keySet().stream(), files.keySet().stream()).distinct();
  }

  private static String holderOf(String name) {
    return name.split("\\.", 2)[0];
  }

  private String json(Claim claim) {
    return new Gson().toJson(withPaths(claim, path -> portable(path, dataPath)));
  }

  private static String portable(String path, String dataPath) {
    return path.startsWith(dataPath) ? IN_DATA_PATH + path.substring(dataPath.length()) : path;
  }

  private static Claim withPaths(Claim claim, UnaryOperator<String> respell) {
    String derived = claim.derivedDirectory();
    return new Claim(
        claim.holder(),
        claim.notes(),
        claim.files().stream().map(respell).toList(),
        claim.foreignDirectories().stream().map(respell).toList(),
        derived == null ? null : respell.apply(derived));
  }
}
