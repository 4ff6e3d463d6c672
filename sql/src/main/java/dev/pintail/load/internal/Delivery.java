package dev.pintail.load.internal;

import static java.util.stream.Collectors.toSet;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.file.LoadedFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file as it is now. It is surveyed only if its hash does not show that it is loaded. */
final class Delivery implements AutoCloseable {
  /**
   * How a file goes on from what was loaded.
   *
   * @param keptRows how many of its first rows are loaded as they are; ignored if it is unchanged
   * @param unfinished the next row, if it was loaded before its line was complete
   */
  record Continuation(
      LoadedFile earlier, boolean unchanged, long keptRows, @Nullable Source unfinished) {}

  final InputFile file;
  final String path;

  private final Function<InputFile, SurveyedFile> surveyor;
  private final List<Source> opened = new ArrayList<>();
  private String sha256 = "";
  private @Nullable SurveyedFile surveyed;

  Delivery(InputFile file, String path, Function<InputFile, SurveyedFile> surveyor) {
    this.file = file;
    this.path = path;
    this.surveyor = surveyor;
  }

  /** This comes before all else. */
  void fetch() {
    sha256 = file.fetch();
  }

  String sha256() {
    return sha256;
  }

  Source source() {
    return surveyed().source();
  }

  LoadedFile.Content content() {
    return new LoadedFile.Content(file.size(), source().rowCount(), surveyed().digest());
  }

  /** With the longest of the earlier contents that the file starts with. */
  Optional<Continuation> continuing(Collection<LoadedFile> candidates) {
    if (candidates.isEmpty()) {
      return Optional.empty();
    }
    return candidates.stream()
        .filter(earlier -> earlier.sha256().equals(sha256))
        .findFirst()
        .map(earlier -> new Continuation(earlier, true, 0, null))
        .or(() -> byRows(candidates))
        .or(() -> byBytes(candidates));
  }

  @Override
  public void close() {
    opened.forEach(Source::close);
    file.close();
  }

  private Optional<Continuation> byRows(Collection<LoadedFile> candidates) {
    long rows = source().rowCount();
    Map<Long, String> digests =
        surveyed()
            .digests(
                contents(candidates)
                    .map(LoadedFile.Content::rows)
                    .filter(count -> count <= rows)
                    .collect(toSet()));
    return candidates.stream()
        .flatMap(
            earlier ->
                Stream.ofNullable(earlier.content())
                    .filter(content -> content.rowDigest().equals(digests.get(content.rows())))
                    .map(
                        content ->
                            new Continuation(
                                earlier, content.rows() == rows, content.rows(), null)))
        .max(Comparator.comparingLong(Continuation::keptRows));
  }

  /** For a last line that has been continued, and for a content of which only the hash is known. */
  private Optional<Continuation> byBytes(Collection<LoadedFile> candidates) {
    if (!surveyed().isText()) {
      return Optional.empty();
    }
    Map<String, Long> lengths =
        file.findBeginnings(
            candidates.stream().map(LoadedFile::sha256).collect(toSet()),
            contents(candidates).map(LoadedFile.Content::bytes).collect(toSet()),
            candidates.stream().anyMatch(earlier -> earlier.content() == null));
    return candidates.stream()
        .filter(earlier -> lengths.containsKey(earlier.sha256()))
        .max(Comparator.comparing(earlier -> lengths.getOrDefault(earlier.sha256(), 0L)))
        .flatMap(earlier -> fromBeginning(earlier, lengths.getOrDefault(earlier.sha256(), 0L)));
  }

  private Optional<Continuation> fromBeginning(LoadedFile earlier, long length) {
    SurveyedFile then;
    try {
      then = survey(file.beginning(length));
    } catch (LakeException e) {
      if (e.code() != ErrorCode.INVALID_VALUE) {
        throw e;
      }
      // It was loaded with other options.
      return Optional.empty();
    }
    long rows = then.source().rowCount();
    LoadedFile.Content recorded = earlier.content();
    if (recorded != null && !recorded.rowDigest().equals(then.digest())) {
      return Optional.empty();
    }
    if (rows == 0 || then.digest().equals(surveyed().digests(Set.of(rows)).get(rows))) {
      return Optional.of(new Continuation(earlier, rows == source().rowCount(), rows, null));
    }
    Set<Long> others = Set.of(rows - 1);
    return rows <= source().rowCount()
            && Objects.equals(then.digests(others), surveyed().digests(others))
        ? Optional.of(
            new Continuation(earlier, false, rows - 1, LaterRows.of(then.source(), rows - 1)))
        : Optional.empty();
  }

  private SurveyedFile surveyed() {
    if (surveyed == null) {
      surveyed = survey(file);
    }
    return surveyed;
  }

  private SurveyedFile survey(InputFile input) {
    SurveyedFile result = surveyor.apply(input);
    opened.add(result.source());
    return result;
  }

  private static Stream<LoadedFile.Content> contents(Collection<LoadedFile> files) {
    return files.stream().flatMap(earlier -> Stream.ofNullable(earlier.content()));
  }
}
