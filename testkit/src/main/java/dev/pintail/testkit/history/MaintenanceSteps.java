package dev.pintail.testkit.history;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Makes up statements that change how a lake is stored, but not what it holds. */
final class MaintenanceSteps {
  private final Dice dice;

  MaintenanceSteps(Dice dice) {
    this.dice = dice;
  }

  Step flush() {
    return step("CALL ducklake_flush_inlined_data('lake')");
  }

  Step compact() {
    return step(
        dice.percent(50)
            ? "CALL ducklake_merge_adjacent_files('lake')"
            : "CALL ducklake_rewrite_data_files('lake', delete_threshold => %s)"
                .formatted(dice.pick(List.of("0", "0", "0.3", "0.9"))));
  }

  Step flushOrCompact() {
    return dice.percent(40) ? flush() : compact();
  }

  /** Some of the given snapshots: the oldest few, or scattered ones. */
  List<Long> chooseToExpire(List<Long> snapshots) {
    return dice.percent(50)
        ? snapshots.subList(0, dice.between(1, snapshots.size()))
        : dice.some(snapshots, 5);
  }

  Step expire(List<Long> snapshots) {
    return step(
        snapshots.stream()
            .map(String::valueOf)
            .collect(joining(", ", "CALL ducklake_expire_snapshots('lake', versions => [", "])")));
  }

  /** These need the lake to themselves, since they remove files without a grace period. */
  Step removeFiles() {
    return step(
        dice.pick(
            List.of(
                "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)",
                "CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)",
                "CHECKPOINT lake")));
  }

  Step setInliningLimit() {
    return Step.invisible(
        Step.Kind.OPTION,
        "CALL lake.set_option('data_inlining_row_limit', %s)"
            .formatted(dice.pick(List.of(0, 0, 2, 3, 10, 100))));
  }

  private static Step step(String sql) {
    return Step.invisible(Step.Kind.MAINTENANCE, sql);
  }
}
