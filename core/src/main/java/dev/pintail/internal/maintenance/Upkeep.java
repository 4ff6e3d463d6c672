package dev.pintail.internal.maintenance;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.store.FileListing;
import dev.pintail.maintenance.Claims;
import dev.pintail.maintenance.Health;
import dev.pintail.maintenance.Maintenance;
import dev.pintail.maintenance.Ownership;
import dev.pintail.maintenance.Retention;
import dev.pintail.model.Settings;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.function.Function;

/** The insides of an open lake, which maintenance and the core's procedures work on. */
public record Upkeep(
    Catalog catalog, Storage storage, Ownership ownership, Function<Settings, Transaction> begin)
    implements Maintenance {
  public Transaction begin(Settings settings) {
    return begin.apply(settings);
  }

  public Retention retention() {
    return new Retention(catalog, storage, ownership);
  }

  @Override
  public Health health(String lakeName) {
    try (Transaction transaction = begin(Settings.DEFAULT)) {
      return new Advisor(lakeName).examine(catalog, retention(), transaction);
    }
  }

  @Override
  public Coverage checksumCoverage() {
    List<StoredFile> files =
        catalog.read(
            session ->
                FileListing.read(session, catalog.dataPath())
                    .withChecksums(session)
                    .storedFiles()
                    .toList());
    return new Coverage(
        files.size(), files.stream().filter(file -> file.checksum() != null).count());
  }

  @Override
  public Claims claims() {
    return ownership.claims();
  }

  @Override
  public void setClaimCommand(String command) {
    ownership.setClaimCommand(command);
  }
}
