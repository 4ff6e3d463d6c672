package dev.pintail.model.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChunkStatsTest {
  @Test
  void boundsCompareAsValuesAndCountsAddUp() {
    assertThat(
            combine(
                Type.INT32, chunk(1L, "9", "20"), chunk(2L, "-3", "100"), chunk(5L, null, null)))
        .isEqualTo(new ColumnStats(30L, 7L, 8L, "-3", "100", null, null));
  }

  @Test
  void oneChunkWithValuesAndWithoutABoundLeavesTheFileWithoutAny() {
    assertThat(combine(Type.INT32, chunk(0L, "1", "2"), chunk(0L, "1", null)))
        .isEqualTo(new ColumnStats(20L, 10L, 0L, null, null, null, null));
  }

  @Test
  void anImpossibleCountOfNullsIsUnknownAndHidesNoValue() {
    for (long nulls : new long[] {-1, 6}) {
      assertThat(combine(Type.INT32, chunk(0L, "1", "2"), chunk(nulls, "7", "8")))
          .isEqualTo(new ColumnStats(20L, null, null, "1", "8", null, null));
    }
  }

  @Test
  void nanAsOneBoundSpoilsBoth() {
    assertThat(combine(Type.FLOAT64, chunk(0L, "1.0", "2.0"), chunk(0L, "0.5", "nan")))
        .isEqualTo(new ColumnStats(20L, 10L, 0L, null, null, null, null));
    assertThat(combine(Type.VARCHAR, chunk(0L, "banana", "nan")).max()).isEqualTo("nan");
  }

  @Test
  void nanIsRuledOutOnlyByEveryChunk() {
    ChunkStats clean = new ChunkStats(1L, 1, 0L, "1.0", "1.0", false, null);
    ChunkStats withNan = new ChunkStats(1L, 2, 0L, "1.0", "1.0", true, null);
    assertThat(combine(Type.FLOAT64, clean, clean).containsNan()).isFalse();
    assertThat(combine(Type.FLOAT64, clean, withNan).containsNan()).isTrue();
    assertThat(combine(Type.FLOAT64, clean, chunk(0L, "1.0", "2.0")).containsNan()).isNull();
  }

  @Test
  void typesWithoutAnOrderGetNoBounds() {
    assertThat(combine(Type.of(TypeKind.INTERVAL), chunk(0L, "1 day", "2 days")).min()).isNull();
  }

  private static ChunkStats chunk(Long nulls, String min, String max) {
    return new ChunkStats(10L, 5, nulls, min, max, null, null);
  }

  private static ColumnStats combine(Type type, ChunkStats... chunks) {
    return ChunkStats.combine(type, List.of(chunks));
  }
}
