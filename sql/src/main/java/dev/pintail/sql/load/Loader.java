package dev.pintail.sql.load;

import static java.util.Objects.requireNonNull;

import dev.pintail.engine.duckdb.FilePatterns;
import dev.pintail.engine.duckdb.Scope;
import dev.pintail.model.LakePaths;
import dev.pintail.model.LoadedFile;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.sql.session.LakeName;
import dev.pintail.sql.session.SessionState;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One load: some files into one table, within the session's transaction. */
public final class Loader {
  static final String VALUE_REQUIRED =
      "The value is missing, and the column is NOT NULL or part of the key.";

  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

  /** What became of a file. */
  public record Outcome(String file, boolean loaded, long rows, List<String> notes) {}

  /**
   * {@code matched} is the part of the path from the directory in which its pattern has a wildcard.
   */
  private record Match(Storage.Entry entry, String matched) {}

  private final SessionState state;
  private final LakeName name;
  private final LoadOptions options;
  private final Transaction transaction;
  private final Optional<Table> existing;
  private final List<String> tableColumns;
  private final List<InputFile> opened = new ArrayList<>();
  private final Map<Source, LoadedFile> sources = new LinkedHashMap<>();

  public Loader(SessionState state, LakeName name, LoadOptions options) {
    this.state = state;
    this.name = name;
    this.options = options;
    this.transaction = state.transactions.forWriting(name.attachment());
    this.existing = transaction.definitions().findTable(name.name());
    this.tableColumns = TargetTable.columnNames(existing);
  }

  /** Loads the files that match the paths or globs, each once. */
  public List<Outcome> load(List<String> patterns) {
    Map<String, Match> files = expand(patterns);
    EarlierLoads earlier =
        new EarlierLoads(
            existing.map(table -> transaction.loadedFiles(table).all()).orElse(Set.of()),
            files.keySet());
    Map<String, Outcome> outcomes = new HashMap<>();
    try (Scope scope = state.engine.scope()) {
      files
          .values()
          .forEach(
              match ->
                  survey(match, earlier).ifPresent(skipped -> outcomes.put(skipped.file, skipped)));
      if (!sources.isEmpty()) {
        write(scope, earlier).forEach(outcome -> outcomes.put(outcome.file, outcome));
      }
    } finally {
      sources.keySet().forEach(Source::close);
      opened.forEach(InputFile::close);
    }
    return files.values().stream()
        .map(match -> requireNonNull(outcomes.get(match.entry.path())))
        .toList();
  }

  /** By identity. */
  private Map<String, Match> expand(List<String> patterns) {
    Storage storage = transaction.storage();
    Map<String, Match> files = new LinkedHashMap<>();
    for (String pattern : patterns) {
      Matcher wildcard = WILDCARD.matcher(pattern);
      String fixed =
          LakePaths.parent(wildcard.find() ? pattern.substring(0, wildcard.start()) : pattern);
      for (Storage.Entry entry : FilePatterns.expand(state.engine, storage, pattern)) {
        files.putIfAbsent(
            storage.identity(entry.path()),
            new Match(
                entry,
                entry.path().substring(entry.path().startsWith(fixed) ? fixed.length() : 0)));
      }
    }
    return files;
  }

  /** Gives the outcome if the file is skipped. */
  private Optional<Outcome> survey(Match match, EarlierLoads earlier) {
    InputFile file = new InputFile(match.entry, transaction.storage(), state.engine);
    opened.add(file);
    LoadedFile content = file.fetch();
    Optional<String> before = options.force() ? Optional.empty() : earlier.find(content);
    if (before.isPresent()) {
      opened.remove(opened.size() - 1).close();
      String from = before.get().equals(content.path()) ? "" : ", from " + before.get();
      return Optional.of(
          new Outcome(
              file.name,
              false,
              0,
              List.of(
                  "Skipped, as it is already loaded%s. --force loads it again.".formatted(from))));
    }
    Source source =
        switch (options.kind() == null ? file.kind() : options.kind()) {
          case CSV ->
              new TextSource(
                  file, new CsvTable(file, options, tableColumns), options, this::knownType);
          case JSONL ->
              new TextSource(
                  file, new JsonLines(file, options.encoding()), options, this::knownType);
          case PARQUET -> new ParquetSource(file, options, state.engine);
        };
    // A directory that the user has spelled out is a column only if the table says so.
    Map<String, @Nullable String> partition = new LinkedHashMap<>(LakePaths.hiveValues(file.name));
    partition
        .keySet()
        .removeIf(
            key ->
                !LakePaths.hiveValues(match.matched).containsKey(key)
                    && ColumnNames.find(tableColumns, key).isEmpty());
    sources.put(
        partition.isEmpty() ? source : new PartitionedSource(source, partition, options), content);
    return Optional.empty();
  }

  private Optional<Type> knownType(String column) {
    return existing
        .flatMap(
            table ->
                ColumnNames.find(tableColumns, column).map(found -> table.column(found).type()))
        .or(() -> options.typeOf(column));
  }

  private List<Outcome> write(Scope scope, EarlierLoads earlier) {
    List<Source> all = List.copyOf(sources.keySet());
    TargetTable target = new TargetTable(transaction, name.name(), all, options);
    new RowWriter(state, scope, name, target, all).write();
    List<Outcome> outcomes = new ArrayList<>();
    sources.forEach(
        (source, content) -> {
          source.file().requireUnchanged();
          transaction.loadedFiles(target.table()).add(content);
          List<String> notes = new ArrayList<>(outcomes.isEmpty() ? target.notes() : List.of());
          notes.addAll(source.notes());
          notes.addAll(target.notesOn(source));
          if (options.key().isEmpty() && !options.force()) {
            earlier.warning(content).ifPresent(notes::add);
          }
          outcomes.add(new Outcome(source.file().name, true, source.rowCount(), notes));
        });
    return outcomes;
  }
}
