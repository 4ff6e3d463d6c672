package dev.pintail.model.file;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an engine has found about one leaf column in one row group of a Parquet file. Null means
 * unknown.
 *
 * @param values counting the NULLs too
 * @param min in the text form of the leaf's type
 */
public record ChunkStats(
    @Nullable Long bytes,
    long values,
    @Nullable Long nulls,
    @Nullable String min,
    @Nullable String max,
    @Nullable Boolean containsNan,
    @Nullable GeometryBounds box) {

  /** The statistics of a whole file's leaf. They claim only what every chunk proves. */
  public static ColumnStats combine(Type type, List<ChunkStats> chunks) {
    if (chunks.isEmpty()) {
      return ColumnStats.UNKNOWN;
    }
    Optional<Long> nulls = fold(chunks, ChunkStats::possibleNulls, Long::sum);
    long values = chunks.stream().mapToLong(ChunkStats::values).sum();
    List<ChunkStats> filled = chunks.stream().filter(chunk -> !chunk.isAllNull()).toList();
    // A NaN as one bound may have hidden values from the other.
    List<ChunkStats> bounded =
        ColumnStats.hasBounds(type) && filled.stream().allMatch(chunk -> chunk.hasBounds(type))
            ? filled
            : List.of();
    Comparator<String> order =
        (a, b) -> Values.compare(type, ValueText.parse(type, a), ValueText.parse(type, b));
    return new ColumnStats(
        fold(chunks, ChunkStats::bytes, Long::sum).orElse(null),
        nulls.map(count -> values - count).orElse(null),
        nulls.orElse(null),
        fold(bounded, ChunkStats::min, BinaryOperator.minBy(order)).orElse(null),
        fold(bounded, ChunkStats::max, BinaryOperator.maxBy(order)).orElse(null),
        type.kind().isFloat()
            ? fold(chunks, ChunkStats::containsNan, Boolean::logicalOr).orElse(null)
            : null,
        type.kind() == TypeKind.GEOMETRY
            ? fold(filled.isEmpty() ? chunks : filled, ChunkStats::box, GeometryBounds::union)
                .map(GeometryBounds::format)
                .orElse(null)
            : null);
  }

  /** Some writers say -1 for a count that they do not know. */
  private @Nullable Long possibleNulls() {
    return nulls != null && nulls >= 0 && nulls <= values ? nulls : null;
  }

  private boolean isAllNull() {
    return nulls != null && nulls == values;
  }

  private boolean hasBounds(Type type) {
    return min != null
        && max != null
        && !(type.kind().isFloat() && (min.contains("nan") || max.contains("nan")));
  }

  /** Empty unless every chunk has the part. */
  private static <T> Optional<T> fold(
      List<ChunkStats> chunks, Function<ChunkStats, @Nullable T> part, BinaryOperator<T> merge) {
    List<T> parts = chunks.stream().map(part).filter(Objects::nonNull).toList();
    return parts.size() < chunks.size() ? Optional.empty() : parts.stream().reduce(merge);
  }
}
