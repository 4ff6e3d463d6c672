package dev.pintail.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.value.Quantities;
import dev.pintail.testkit.DamagedText;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Damaged text in a catalog's list of changes and in options. */
class TextFuzzTest {
  private static final List<String> CHANGES =
      List.of(
          "created_schema:\"s\",created_table:\"s\".\"a,\"\"b\"",
          "inserted_into_table:1,deleted_from_table:22,inlined_delete:3,inlined_insert:03",
          "dropped_table:4,altered_view:5,merge_adjacent:6,created_view:\"main\".\"v\"");
  private static final List<String> SIZES = List.of("1000", "512MB", "1.5 GiB", "4000000 tb");
  private static final List<String> SPANS =
      List.of("7d", "1 month 2.5 days", "12:30:15.25", "999999999 years", "3 weeks 10 us");

  @Property(tries = 3_000, seed = "1")
  void whatIsUnderstoodOfDamagedChangesSurvivesBeingWrittenAgain(@ForAll Random random) {
    ChangeSummary summary = ChangeSummary.parse(DamagedText.of(CHANGES, random));
    assertThat(ChangeSummary.parse(summary.format()))
        .isEqualTo(new ChangeSummary(summary.entries(), summary.guards(), true));
  }

  @Property(tries = 3_000, seed = "2")
  void aDamagedSizeIsPositiveOrRefused(@ForAll Random random) {
    try {
      assertThat(Quantities.bytes(DamagedText.of(SIZES, random))).isPositive();
    } catch (LakeException e) {
      assertThat(e.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
    }
  }

  @Property(tries = 3_000, seed = "3")
  void aDamagedSpanReachesIntoThePastOrIsRefused(@ForAll Random random) {
    Instant now = Instant.parse("2024-03-31T12:00:00Z");
    try {
      assertThat(Quantities.before(now, DamagedText.of(SPANS, random))).isBeforeOrEqualTo(now);
    } catch (LakeException e) {
      assertThat(e.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
    }
  }
}
