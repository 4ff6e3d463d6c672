package dev.pintail.bridge.internal.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Storage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the commits and checkpoints of a Delta table. */
final class DeltaLog {
  static final String DIRECTORY = "_delta_log/";

  private static final Pattern COMMIT = Pattern.compile("(\\d{20})\\.json");
  private static final Pattern CHECKPOINT =
      Pattern.compile(
          "(?<version>\\d{20})\\.checkpoint(\\.\\d{10}\\.(?<parts>\\d{10})|\\.[\\p{XDigit}-]{36})?\\.(parquet|json)");

  /** Takes the actions of one version. Those of a checkpoint stand for all up to it. */
  interface Reader {
    void accept(long version, Instant written, List<JsonObject> actions);
  }

  private final DeltaPaths paths;
  private final NavigableMap<Long, Storage.Entry> commits = new TreeMap<>();

  /** Only those that have all their parts. */
  private final NavigableMap<Long, List<Storage.Entry>> checkpoints = new TreeMap<>();

  DeltaLog(DeltaPaths paths) {
    this.paths = paths;
    Map<String, List<Storage.Entry>> parts = new HashMap<>();
    for (Storage.Entry file : paths.bench().storage().list(paths.log())) {
      String name = file.path().substring(paths.log().length());
      Matcher commit = COMMIT.matcher(name);
      Matcher checkpoint = CHECKPOINT.matcher(name);
      if (commit.matches()) {
        commits.put(Long.parseLong(commit.group(1)), file);
      } else if (checkpoint.matches() && file.size() > 0) {
        String version = checkpoint.group("version");
        String count = checkpoint.group("parts");
        List<Storage.Entry> found =
            parts.computeIfAbsent(
                count == null ? name : version + count, unused -> new ArrayList<>());
        found.add(file);
        if (count == null || found.size() == Long.parseLong(count)) {
          checkpoints.put(Long.parseLong(version), found);
        }
      }
    }
  }

  boolean isEmpty() {
    return commits.isEmpty() && checkpoints.isEmpty();
  }

  long newest() {
    return Math.max(
        commits.isEmpty() ? 0 : commits.lastKey(),
        checkpoints.isEmpty() ? 0 : checkpoints.lastKey());
  }

  /** Replays up to the newest version, from as early or as late a one as the log allows. */
  void replay(boolean fromEarliest, Reader reader) {
    if (isEmpty()) {
      return;
    }
    long missing = newest();
    while (commits.containsKey(missing)) {
      missing--;
    }
    NavigableMap<Long, List<Storage.Entry>> usable = checkpoints.tailMap(missing, true);
    long next = 0;
    if (missing >= 0 || !fromEarliest) {
      for (Map.Entry<Long, List<Storage.Entry>> start :
          (fromEarliest ? usable : usable.descendingMap()).entrySet()) {
        List<Storage.Entry> files = start.getValue();
        if (feed(
            start.getKey(), commits.getOrDefault(start.getKey(), files.get(0)), files, reader)) {
          next = start.getKey() + 1;
          break;
        }
      }
    }
    if (next <= missing) {
      throw ErrorCode.CORRUPT.error(
          "The Delta log \"%s\" lacks version %s, and has no whole checkpoint to replace it.",
          paths.log(), missing);
    }
    commits
        .tailMap(next, true)
        .forEach((version, file) -> feed(version, file, List.of(file), reader));
  }

  /** False for a checkpoint that has lost a sidecar file. The reader then gets nothing of it. */
  private boolean feed(
      long version, Storage.Entry dated, List<Storage.Entry> files, Reader reader) {
    paths.bench().checkCancelled().run();
    try {
      List<JsonObject> actions = new ArrayList<>();
      files.forEach(file -> actions.addAll(read(file)));
      boolean isCheckpoint = !files.get(0).equals(commits.get(version));
      for (JsonObject sidecar :
          isCheckpoint ? DeltaState.ofKind(actions, "sidecar") : List.<JsonObject>of()) {
        String path = paths.resolve(paths.log() + "_sidecars/", Json.text(sidecar, "path"));
        Optional<Storage.Entry> file = paths.bench().storage().find(path);
        if (file.isEmpty()) {
          return false;
        }
        actions.addAll(read(file.get()));
      }
      reader.accept(version, dated.modified(), actions);
      return true;
    } catch (JsonParseException
        | IllegalStateException
        | IllegalArgumentException
        | UnsupportedOperationException e) {
      String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw ErrorCode.CORRUPT.error(
          e, "\"%s\" is not a valid part of a Delta log: %s", files.get(0).path(), reason);
    }
  }

  private List<JsonObject> read(Storage.Entry file) {
    if (file.size() == 0) {
      throw new JsonParseException("it is empty");
    }
    Workbench bench = paths.bench();
    List<String> lines = new ArrayList<>();
    if (file.path().endsWith(".json")) {
      new String(bench.storage().read(file), UTF_8).lines().forEach(lines::add);
    } else {
      bench.read(
          new StoredFile(file.path(), file.size(), null, null),
          "SELECT CAST(to_json(actions) AS VARCHAR) FROM %s actions",
          row -> lines.add(row.getString(1)));
    }
    return lines.stream()
        .filter(line -> !line.isBlank())
        .map(line -> JsonParser.parseString(line).getAsJsonObject())
        .toList();
  }
}
