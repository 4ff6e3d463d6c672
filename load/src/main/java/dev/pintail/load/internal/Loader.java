package dev.pintail.load.internal;

import dev.pintail.engine.query.EngineRunner;
import dev.pintail.engine.query.ExternalFiles;
import dev.pintail.engine.query.Scope;
import dev.pintail.load.internal.Delivery.Continuation;
import dev.pintail.load.internal.file.InputFile;
import dev.pintail.load.internal.file.Source;
import dev.pintail.load.internal.value.ColumnNames;
import dev.pintail.load.internal.value.LoadOptions;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.model.file.LakePaths;
import dev.pintail.model.file.LoadedFile;
import dev.pintail.model.file.RowIds;
import dev.pintail.procedure.Call;
import dev.pintail.storage.Storage;
import dev.pintail.transaction.LoadedFiles;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One load: some files into one table, within the caller's transaction. */
public final class Loader {

  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

  /**
   * {@code matched} is the part of the path from the directory in which its pattern has a wildcard.
   */
  private record Match(Storage.Entry entry, String matched) {}

  private final Call call;
  private final EngineRunner engine;
  private final TableName name;
  private final LoadOptions options;
  private final Transaction transaction;
  private final Optional<Table> existing;
  private final Map<String, Type> tableColumns = new LinkedHashMap<>();
  private final List<InputFile> opened = new ArrayList<>();

  public Loader(Call call) {
    this.call = call;
    this.engine = EngineRunner.of(call);
    this.name = call.tableName();
    this.options = LoadOptions.of(call.arguments(), engine.connection());
    this.transaction = call.transaction();
    this.existing = transaction.definitions().findTable(name);
    existing.ifPresent(
        table -> table.columns().forEach(column -> tableColumns.put(column.name(), column.type())));
  }

  /** Loads the files that match the paths or globs, each once, and gives a row for each. */
  public List<List<@Nullable Object>> load() {
    String author = call.arguments().text("author").orElse(null);
    String message = call.arguments().text("message").orElse(null);
    if (author != null || message != null) {
      transaction.setCommitInfo(new CommitInfo(author, message, null));
    }
    try (Scope scope = engine.connection().scope()) {
      Map<String, Match> files = expand(scope, call.arguments().get("files").texts("The files"));
      EarlierLoads earlier = new EarlierLoads(remembered(scope), this::isStillThere);
      List<Delivery> deliveries = new ArrayList<>();
      for (Match match : files.values()) {
        Delivery delivery = fetch(match);
        deliveries.add(delivery);
        earlier.compare(delivery);
        if (!options.force()
            && earlier.continuationOf(delivery).filter(Continuation::unchanged).isPresent()) {
          // It holds its place in the disk cache for as long as it is open.
          opened.remove(opened.size() - 1).close();
        }
      }
      earlier.traceMoves(deliveries);
      return write(
          scope,
          deliveries.stream().map(delivery -> new FileLoad(delivery, earlier, options)).toList(),
          earlier.vacated());
    } finally {
      opened.forEach(InputFile::close);
    }
  }

  /** A table that has no row left from the time of any load has been emptied, by whatever means. */
  private Collection<LoadedFile> remembered(Scope scope) {
    if (existing.isEmpty()) {
      return List.of();
    }
    LoadedFiles files = transaction.loadedFiles(existing.get());
    OptionalLong limit = files.all().values().stream().mapToLong(LoadedFile::rowIdLimit).max();
    if (limit.isPresent()
        && !new LoadedRows(scope, transaction, existing.get()).hasRowBelow(limit.getAsLong())) {
      files.forgetAll();
    }
    return files.all().values();
  }

  /** By identity. */
  private Map<String, Match> expand(Scope scope, List<String> patterns) {
    Storage storage = transaction.storage();
    Map<String, Match> files = new LinkedHashMap<>();
    for (String pattern : patterns) {
      Matcher wildcard = WILDCARD.matcher(pattern);
      String fixed =
          LakePaths.parent(wildcard.find() ? pattern.substring(0, wildcard.start()) : pattern);
      for (Storage.Entry entry : new ExternalFiles(scope, storage).find(pattern)) {
        String matched =
            entry.path().substring(entry.path().startsWith(fixed) ? fixed.length() : 0);
        files.putIfAbsent(storage.identity(entry.path()), new Match(entry, matched));
      }
    }
    return files;
  }

  private Delivery fetch(Match match) {
    // A directory that the user has spelled out is a column only if the table says so.
    Map<String, @Nullable String> partition =
        new LinkedHashMap<>(LakePaths.hiveValues(match.entry.path()));
    Set<String> matched = LakePaths.hiveValues(match.matched).keySet();
    Set<String> known = tableColumns.keySet();
    partition
        .keySet()
        .removeIf(key -> !matched.contains(key) && ColumnNames.find(known, key).isEmpty());
    InputFile file = new InputFile(match.entry, transaction.storage(), engine.connection());
    opened.add(file);
    return new Delivery(
        file,
        transaction.storage().identity(file.name()),
        input -> Source.survey(input, partition, tableColumns, options));
  }

  /** True unless the path is known to have lost that content. */
  private boolean isStillThere(LoadedFile earlier) {
    int mark = opened.size();
    try {
      return transaction
          .storage()
          .find(earlier.path())
          .filter(entry -> entry.size() > 0)
          .flatMap(entry -> fetch(new Match(entry, "")).continuing(List.of(earlier)))
          .isPresent();
    } catch (LakeException unreadable) {
      engine.connection().checkCancelled();
      return true;
    } finally {
      while (opened.size() > mark) {
        opened.remove(mark).close();
      }
    }
  }

  private List<List<@Nullable Object>> write(
      Scope scope, List<FileLoad> loads, List<String> vacated) {
    List<Source> sources = loads.stream().flatMap(load -> Stream.ofNullable(load.rows)).toList();
    if (sources.isEmpty()) {
      return loads.stream().map(Loader::skipped).toList();
    }
    TargetTable target = new TargetTable(transaction, name, sources, options);
    LoadedFiles files = transaction.loadedFiles(target.table());
    LoadedRows rows = new LoadedRows(scope, transaction, target.table());
    loads.forEach(load -> load.makeWay(scope, rows, target));

    Map<Source, RowIds> written =
        new RowWriter(scope, transaction, target, engine.lakeSql().binder(scope, name.schema()))
            .write(sources);
    vacated.forEach(files::remove);
    List<List<@Nullable Object>> outcomes = new ArrayList<>();
    for (FileLoad load : loads) {
      Source source = load.rows;
      if (source == null) {
        load.moved().ifPresent(files::put);
        outcomes.add(skipped(load));
        continue;
      }
      files.put(load.record(written.getOrDefault(source, RowIds.NONE), files.newRows().nextId()));
      source.file().requireUnchanged();
      List<String> notes =
          new ArrayList<>(source.equals(sources.get(0)) ? target.notes() : List.of());
      notes.addAll(source.notes());
      notes.addAll(target.notesOn(source));
      notes.addAll(load.notes());
      outcomes.add(RowSet.row(source.file().name(), "loaded", source.rowCount(), notes));
    }
    return outcomes;
  }

  private static List<@Nullable Object> skipped(FileLoad load) {
    return RowSet.row(load.delivery.file.name(), "skipped", 0L, load.notes());
  }
}
