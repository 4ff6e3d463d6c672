package dev.pintail.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.Lake;
import dev.pintail.sql.Database;
import dev.pintail.sql.Session;
import dev.pintail.storage.CacheSettings;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Another process at a {@link TestLake}, which a test can stop at any call to its storage. */
final class WatchedLake implements AutoCloseable {
  private static final Set<String> WITHOUT_IO =
      Set.of("isRemote", "isOpen", "readBudget", "hashCode", "toString");

  private record Stall(String method, String pathPart, Runnable meanwhile) {}

  final List<String> callsUnderLock = new CopyOnWriteArrayList<>();
  final AtomicInteger locks = new AtomicInteger();
  final AtomicInteger calls = new AtomicInteger();

  private final AtomicReference<Stall> stall = new AtomicReference<>();
  private final Database database;
  private final Session session;
  private volatile Thread lockHolder;

  WatchedLake(Path directory) {
    database =
        new Database(
            (config, storage) ->
                Lake.open(
                    config,
                    watch(Storage.class, storage, ""),
                    connection -> watch(Connection.class, connection, "")),
            CacheSettings.fromEnvironment());
    session = database.connect();
    run("ATTACH 'ducklake:sqlite:%s/lake.db' AS lake".formatted(directory), "USE lake");
  }

  void run(String... statements) {
    Arrays.stream(statements).forEach(statement -> session.execute(statement).close());
  }

  /** Runs something before the next call of a method that names such a path. */
  void stallAt(String method, String pathPart, Runnable meanwhile) {
    stall.set(new Stall(method, pathPart, meanwhile));
  }

  /** Fails unless a stall was reached. */
  void runStalling(String statement) {
    run(statement);
    assertThat(stall.get()).as("a stall that was never reached").isNull();
  }

  @Override
  public void close() {
    session.close();
    database.close();
  }

  private <T> T watch(Class<T> type, Object target, String sql) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().equals("equals")) {
                return proxy == arguments[0];
              }
              String first = arguments == null ? sql : String.valueOf(arguments[0]);
              if (type == Storage.class || type == LocalFile.class) {
                beforeStorage(method.getName(), first);
              } else if (method.getName().startsWith("execute")) {
                beforeSql(first);
              }
              Object result = invoke(method, target, arguments);
              Class<?> made = method.getReturnType();
              return Statement.class.isAssignableFrom(made) || made == LocalFile.class
                  ? watch(made, result, first)
                  : result;
            }));
  }

  private void beforeSql(String sql) {
    Thread thread = Thread.currentThread();
    // A turn's beats take the lock beside the work. Any other thread counts with all its helpers.
    if (sql.equals("BEGIN IMMEDIATE") && !thread.getName().equals("pintail-turn")) {
      lockHolder = thread;
      locks.incrementAndGet();
    } else if (List.of("COMMIT", "ROLLBACK").contains(sql) && thread.equals(lockHolder)) {
      lockHolder = null;
    }
  }

  private void beforeStorage(String method, String paths) {
    if (WITHOUT_IO.contains(method)) {
      return;
    }
    calls.incrementAndGet();
    if (lockHolder != null) {
      callsUnderLock.add(method + " " + paths);
      return;
    }
    Stall next = stall.get();
    if (next != null
        && next.method.equals(method)
        && paths.contains(next.pathPart)
        && stall.compareAndSet(next, null)) {
      next.meanwhile.run();
    }
  }

  private static Object invoke(Method method, Object target, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
