package dev.pintail.sql.contract;

import dev.pintail.Lake;
import dev.pintail.engine.Engine;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.RowSet;
import dev.pintail.model.Settings;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Caller;
import dev.pintail.procedure.Procedures;
import dev.pintail.transaction.Transaction;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;

/** Runs a procedure with an engine that lets a test do something before each call of one method. */
record Meddling(String method, Runnable meanwhile) {
  RowSet call(String location, String procedure, Map<String, ?> arguments) {
    try (Lake lake = Lake.open(location);
        Engine engine = Engine.start();
        DuckConnection connection = engine.connect()) {
      Settings impatient = Settings.DEFAULT.withRetries(2, Duration.ZERO, 1);
      JobRunner runner = around(connection.jobRunner(lake.storage()));
      try (Transaction transaction = lake.begin(impatient)) {
        return Procedures.get(procedure)
            .run(
                new Caller.Plain(lake, "lake", transaction, runner, false),
                Arguments.of(arguments));
      }
    }
  }

  private JobRunner around(JobRunner real) {
    return (JobRunner)
        Proxy.newProxyInstance(
            JobRunner.class.getClassLoader(),
            new Class<?>[] {JobRunner.class},
            (proxy, called, values) -> {
              if (called.getName().equals(method)) {
                meanwhile.run();
              }
              try {
                Object result = called.invoke(real, values);
                return result instanceof JobRunner other ? around(other) : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
