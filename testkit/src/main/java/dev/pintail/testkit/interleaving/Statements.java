package dev.pintail.testkit.interleaving;

import java.util.List;

/** What a transaction can do to one table. The model implements it, and so does each lake. */
public interface Statements {
  /** The ways to move rows. A rewrite takes every file that has a deleted row. */
  enum Move {
    FLUSH,
    MERGE,
    REWRITE
  }

  Answer select(Condition where);

  Answer insert(List<Row> rows);

  /** Inserts the row unless its key is there. */
  Answer insertIfAbsent(Row row);

  Answer delete(Condition where);

  /** Deletes rows that the caller knows, so it is no read. Only a {@link Subject.Exposed} can. */
  default Answer deleteKnown(Condition ids) {
    return delete(ids);
  }

  Answer update(Condition where, Assignment assignment);

  /** Each row gives its value to those with its key or, if there is none, is inserted. */
  Answer upsert(List<Row> rows);

  Answer maintain(Move step);

  void create();

  void addColumn(int column);

  /** Sets or drops NOT NULL on {@link Row#VALUE}. */
  void requireValue(boolean required);

  void partition(boolean byGroup);

  void drop();
}
