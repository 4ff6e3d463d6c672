package dev.pintail.bench.harness;

import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;

/** An {@link Operation} made of SQL, which is the same for every contender. */
public record Script(Step setUp, Step before, Step timed, Step after, Step verify)
    implements Serializable {
  /** One part of a script. It gets the number of the latest repetition, or 0 before the first. */
  @FunctionalInterface
  public interface Step extends Serializable {
    void run(Database database, long repetition) throws SQLException;
  }

  public static Script timing(Step timed) {
    Step nothing = (database, repetition) -> {};
    return new Script(nothing, nothing, timed, nothing, nothing);
  }

  public Script withSetUp(Step step) {
    return new Script(step, before, timed, after, verify);
  }

  public Script beforeEach(Step step) {
    return new Script(setUp, step, timed, after, verify);
  }

  public Script afterEach(Step step) {
    return new Script(setUp, before, timed, step, verify);
  }

  public Script atEnd(Step step) {
    return new Script(setUp, before, timed, after, step);
  }

  public Race.Entry on(Contender contender, LakeAddress lake) {
    return new Race.Entry(
        contender,
        () -> {
          Database database = Database.open(contender, lake);
          setUp.run(database, 0);
          return boundTo(database);
        });
  }

  /** The floor of a query: the bare engine on the files of a lake that has been set up already. */
  public Race.Entry onFilesOf(LakeAddress lake, List<String> tables) {
    return new Race.Entry(
        Contender.FLOOR,
        () -> {
          Database engine = Database.bareEngine();
          try (Database source = Database.open(Contender.PINTAIL, lake)) {
            for (String table : tables) {
              source.exposeFiles(table, engine);
            }
          }
          return boundTo(engine);
        });
  }

  private Operation boundTo(Database database) {
    return new Operation() {
      @Override
      public void before(long repetition) throws SQLException {
        before.run(database, repetition);
      }

      @Override
      public void run(long repetition) throws SQLException {
        timed.run(database, repetition);
      }

      @Override
      public void after(long repetition) throws SQLException {
        after.run(database, repetition);
      }

      @Override
      public void verify(long repetitions) throws SQLException {
        verify.run(database, repetitions);
      }

      @Override
      public void close() throws SQLException {
        database.close();
      }
    };
  }
}
