package dev.pintail.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.file.LakePaths;
import dev.pintail.storage.LocalStorage;
import dev.pintail.storage.Storage;
import dev.pintail.storage.WholeFiles;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;

/**
 * The claims on a lake's files. They are kept beside the files and not in the catalog, so that they
 * hold for every copy of the catalog, and cost a commit nothing. They change only under the write
 * lock, which cleanup holds as it deletes.
 */
public final class Claims {
  /** No schema has this directory, as a name with a dot never becomes one. */
  private static final String DIRECTORY = "_pintail.claims/";

  private static final String SUFFIX = ".json";
  private static final String IN_DATA_PATH = "./";
  private static final int MARK_LENGTH = "01234567-0123-0123".length();

  private final Catalog catalog;
  private final Storage storage;
  private final Ownership ownership;

  public Claims(Catalog catalog, Storage storage, Ownership ownership) {
    this.catalog = catalog;
    this.ownership = ownership;
    this.storage = storage;
  }

  /** The first half of a UUID, which stands for one of the lake's files wherever the lake is. */
  public String markOf(String path) {
    return UUID.nameUUIDFromBytes(portable(path).getBytes(UTF_8))
        .toString()
        .substring(0, MARK_LENGTH);
  }

  public List<Claim> all() {
    return stored().stream().map(this::read).toList();
  }

  /**
   * Makes a claim, and runs {@code commit} while no other claim can be made. The holder's earlier
   * claim stands until that has succeeded.
   *
   * @param seen the lake's options from before the claim's files were chosen
   * @throws LakeException with {@link ErrorCode#CONFLICT} if one of the files is gone already
   */
  public void make(Claim claim, Options seen, Runnable commit) {
    byte[] json = new Gson().toJson(withPaths(claim, this::portable)).getBytes(UTF_8);
    OptionKey deletion = OptionKey.global(Options.LAST_FILE_DELETION);
    catalog.write(
        seen.settings(),
        session -> {
          if (!Objects.equals(
                  OptionStore.read(session).get().get(deletion), seen.stored().get(deletion))
              && claim.files().stream().anyMatch(path -> storage.find(path).isEmpty())) {
            throw new LakeException(
                ErrorCode.CONFLICT, "Cleanup has just deleted files that were needed. Try again.");
          }
          List<Storage.Entry> earlier = filesOf(claim.holder());
          if (earlier.size() == 1 && read(earlier.get(0)).equals(claim)) {
            commit.run();
            return true;
          }
          // A name is never used twice, so that readers may remember what it held.
          WholeFiles.write(storage, prefixOf(claim.holder()) + LakePaths.newUuid() + SUFFIX, json);
          commit.run();
          delete(earlier);
          return true;
        });
  }

  /** Runs {@code first} while no claim can be made, and then gives up a holder's claim. */
  public void release(String holder, Options seen, Runnable first) {
    catalog.write(
        seen.settings(),
        session -> {
          // In a copy of the catalog, the claim and its files would be the original's.
          ownership.require(session);
          first.run();
          delete(filesOf(holder));
          return true;
        });
  }

  public List<Storage.Entry> stored() {
    return storage.list(catalog.dataPath() + DIRECTORY).stream()
        .filter(file -> file.path().endsWith(SUFFIX) && !LocalStorage.isStaged(file.path()))
        .toList();
  }

  public Claim read(Storage.Entry file) {
    String json = new String(WholeFiles.read(storage, file), UTF_8);
    try {
      return withPaths(
          requireNonNull(new Gson().fromJson(json, Claim.class)),
          path ->
              path.startsWith(IN_DATA_PATH)
                  ? catalog.dataPath() + path.substring(IN_DATA_PATH.length())
                  : path);
    } catch (JsonParseException | NullPointerException e) {
      throw new LakeException(
          ErrorCode.CORRUPT,
          "\"%s\" is damaged. It lists files that cleanup must keep for a published or imported table. Restore it."
              .formatted(file.path()),
          e);
    }
  }

  private List<Storage.Entry> filesOf(String holder) {
    return stored().stream().filter(file -> file.path().startsWith(prefixOf(holder))).toList();
  }

  private void delete(List<Storage.Entry> files) {
    storage.delete(files.stream().map(Storage.Entry::path).toList());
  }

  private String prefixOf(String holder) {
    return catalog.dataPath() + DIRECTORY + holder + ".";
  }

  private String portable(String path) {
    return path.startsWith(catalog.dataPath())
        ? IN_DATA_PATH + path.substring(catalog.dataPath().length())
        : path;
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
