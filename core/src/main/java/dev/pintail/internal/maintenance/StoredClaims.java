package dev.pintail.internal.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.state.ClaimStore;
import dev.pintail.internal.catalog.state.State;
import dev.pintail.internal.catalog.state.StateTable;
import dev.pintail.internal.storage.LocalStorage;
import dev.pintail.maintenance.Claim;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The claims as one catalog transaction finds them: the rows of {@code pintail_claim}, and the
 * files of their former home that no row speaks for. A claim's name is its holder's, a dot and a
 * UUID, and its content is JSON.
 */
final class StoredClaims {
  /** No schema has this directory, as a name with a dot never becomes one. */
  private static final String DIRECTORY = "_pintail.claims/";

  private static final String FILE_SUFFIX = ".json";
  private static final String IN_DATA_PATH = "./";
  private static final int MARK_LENGTH = "01234567-0123-0123".length();

  private final CatalogSession session;
  private final Storage storage;
  private final String dataPath;
  private final Map<String, Boolean> rows;
  private final Map<String, Storage.Entry> files = new TreeMap<>();

  StoredClaims(CatalogSession session, Storage storage, String dataPath) {
    this.session = session;
    this.storage = storage;
    this.dataPath = dataPath;
    this.rows = ClaimStore.names(session);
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

  /** The names of the claims that count. */
  List<String> standing() {
    return names().filter(name -> rows.getOrDefault(name, true) && !isOvertaken(name)).toList();
  }

  Claim read(String name) {
    Storage.Entry file = rows.containsKey(name) ? null : files.get(name);
    String json =
        file == null ? ClaimStore.content(session, name) : new String(storage.read(file), UTF_8);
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
          file == null ? name + " in pintail_claim" : file.path());
    }
  }

  /**
   * Adds a claim, and returns its name.
   *
   * @param shared whether another catalog may clean up the data path, for which it must be a file
   */
  String add(Claim claim, boolean shared) {
    String name = claim.holder() + "." + LakePaths.newUuid();
    if (shared || !State.prepare(session, StateTable.CLAIM)) {
      storage.write(dataPath + DIRECTORY + name + FILE_SUFFIX, json(claim).getBytes(UTF_8));
      return name + FILE_SUFFIX;
    }
    ClaimStore.put(session, name, json(claim));
    return name;
  }

  /**
   * Ends the other claims of a claim's holder. While that one is a row, their files stay, as they
   * are all that a release without the table would find.
   */
  void keepOnly(String kept) {
    for (String name : namesOf(holderOf(kept))) {
      if (!name.equals(kept)) {
        if (files.containsKey(name) && !files.containsKey(kept)) {
          ClaimStore.put(session, name, null);
        } else {
          delete(name);
        }
      }
    }
  }

  void deleteAll(String holder) {
    namesOf(holder).forEach(this::delete);
  }

  /**
   * Copies the files into rows, if this role may. One that is damaged stays for cleanup to find.
   */
  void copyFiles() {
    List<String> fresh = files.keySet().stream().filter(name -> !rows.containsKey(name)).toList();
    if (!fresh.isEmpty() && State.prepare(session, StateTable.CLAIM)) {
      names().filter(this::isOvertaken).forEach(this::delete);
      for (String name : fresh) {
        try {
          ClaimStore.put(session, name, json(read(name)));
        } catch (LakeException e) {
          if (e.code() != ErrorCode.CORRUPT) {
            throw e;
          }
        }
      }
    }
  }

  /** Whether the file that a row was copied from has been replaced by another. */
  private boolean isOvertaken(String name) {
    return name.endsWith(FILE_SUFFIX)
        && !files.containsKey(name)
        && files.keySet().stream()
            .anyMatch(file -> !rows.containsKey(file) && holderOf(file).equals(holderOf(name)));
  }

  private void delete(String name) {
    if (files.containsKey(name)) {
      storage.delete(List.of(dataPath + DIRECTORY + name));
    }
    if (rows.containsKey(name)) {
      ClaimStore.remove(session, name);
    }
  }

  private Stream<String> names() {
    return Stream.concat(rows.keySet().stream(), files.keySet().stream()).distinct();
  }

  private List<String> namesOf(String holder) {
    return names().filter(name -> holderOf(name).equals(holder)).toList();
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
