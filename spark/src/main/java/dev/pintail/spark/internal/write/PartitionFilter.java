package dev.pintail.spark.internal.write;

import dev.pintail.model.Column;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Table;
import dev.pintail.model.Transform;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.Ticks;
import dev.pintail.model.value.ValueText;
import dev.pintail.model.value.Values;
import dev.pintail.spark.internal.types.SparkFilters;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes partitions by the values of their rows. No filter can describe a bucket. */
final class PartitionFilter {
  /** More are described column by column, which is cheaper to test against every file. */
  private static final int MAX_LISTED_PARTITIONS = 500;

  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

  private static final List<Unit> UNITS =
      List.of(
          new Unit(Transform.Kind.YEAR, Transform.Kind.EPOCH_YEAR, ChronoUnit.YEARS, 1970),
          new Unit(Transform.Kind.MONTH, Transform.Kind.EPOCH_MONTH, ChronoUnit.MONTHS, 1),
          new Unit(Transform.Kind.DAY, Transform.Kind.EPOCH_DAY, ChronoUnit.DAYS, 1),
          new Unit(Transform.Kind.HOUR, Transform.Kind.EPOCH_HOUR, ChronoUnit.HOURS, 0));

  /** The transforms that count in a unit, and the value of its calendar field at the epoch. */
  private record Unit(Transform.Kind field, Transform.Kind count, ChronoUnit length, int first) {}

  private PartitionFilter() {}

  /** Matches at least the rows of the partitions. */
  static Filter covering(Table table, Set<List<@Nullable String>> partitions) {
    if (partitions.size() <= MAX_LISTED_PARTITIONS) {
      return new Filter.Or(
          partitions.stream()
              .map(partition -> byColumn(table, Set.of(partition)))
              .distinct()
              .toList());
    }
    return byColumn(table, partitions);
  }

  private static Filter byColumn(Table table, Set<List<@Nullable String>> partitions) {
    Filter filter = Filter.all();
    for (Column column : table.columns()) {
      if (ColumnStats.hasBounds(column.type())
          && table.partitioning().keys().stream().anyMatch(key -> key.columnId() == column.id())) {
        filter =
            filter.and(
                of(
                    column,
                    partitions.stream()
                        .map(partition -> textsOf(column, table.partitioning(), partition))
                        .distinct()
                        .toList()));
      }
    }
    return filter;
  }

  /** What a partition says of a column. */
  private static Map<Transform.Kind, @Nullable String> textsOf(
      Column column, PartitionSpec spec, List<@Nullable String> partition) {
    Map<Transform.Kind, @Nullable String> texts = new EnumMap<>(Transform.Kind.class);
    for (int i = 0; i < partition.size(); i++) {
      if (spec.keys().get(i).columnId() == column.id()) {
        texts.put(spec.keys().get(i).transform().kind(), partition.get(i));
      }
    }
    return texts;
  }

  private static Filter of(Column column, List<Map<Transform.Kind, @Nullable String>> partitions) {
    if (!partitions.get(0).containsKey(Transform.Kind.IDENTITY)) {
      List<Filter> periods = partitions.stream().map(texts -> period(column, texts)).toList();
      return periods.contains(Filter.all()) ? Filter.all() : new Filter.Or(periods);
    }
    List<@Nullable String> texts = new ArrayList<>();
    partitions.forEach(partition -> texts.add(partition.get(Transform.Kind.IDENTITY)));
    Filter listed =
        SparkFilters.anyOf(
            column,
            texts.stream()
                .filter(Objects::nonNull)
                .map(text -> ValueText.parse(column.type(), text))
                .toList());
    return texts.contains(null) ? listed.or(Filter.isNull(column.name())) : listed;
  }

  /** A field of the calendar narrows the time only if all larger ones are known. */
  private static Filter period(Column column, Map<Transform.Kind, @Nullable String> texts) {
    Filter period = Filter.all();
    LocalDateTime start = EPOCH;
    for (Unit unit : UNITS) {
      String count = texts.get(unit.count);
      String field = texts.get(unit.field);
      if (count != null) {
        start = EPOCH.plus(Long.parseLong(count), unit.length);
      } else if (field != null && start != null) {
        start = start.plus(Long.parseLong(field) - unit.first, unit.length);
      } else {
        start = null;
      }
      if (start != null && (column.type().kind() != TypeKind.DATE || unit.length.isDateBased())) {
        period =
            bound(column, Filter.Operator.GREATER_OR_EQUAL, start)
                .and(bound(column, Filter.Operator.LESS, start.plus(1, unit.length)));
      }
    }
    return period;
  }

  private static Filter bound(Column column, Filter.Operator operator, LocalDateTime utc) {
    TypeKind kind = column.type().kind();
    Object value =
        kind == TypeKind.DATE
            ? utc.toLocalDate()
            : kind.isZonedTimestamp() ? Ticks.asUtc(utc) : utc;
    try {
      return new Filter.Compare(column.name(), operator, Values.coerce(column.type(), value));
    } catch (LakeException outsideTheType) {
      return Filter.all();
    }
  }
}
