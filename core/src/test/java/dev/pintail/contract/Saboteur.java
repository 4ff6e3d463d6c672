package dev.pintail.contract;

import dev.pintail.Lake;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.storage.Storage;
import dev.pintail.testkit.interleaving.Fault;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands between a lake and its storage and catalog, to fail a call or to let a rival in. */
final class Saboteur {
  private static final Set<String> STORAGE_CALLS =
      Set.of("createStagingDirectory", "put", "open", "transfer", "find");

  private final Thread player = Thread.currentThread();
  private final AtomicInteger calls = new AtomicInteger();
  private volatile Fault fault;
  private Runnable intruder;
  private boolean snapshotInserted;

  Lake open(LakeConfig config) {
    return Lake.open(
        config,
        watch(Storage.class, Storage.local(), ""),
        connection -> watch(Connection.class, connection, ""));
  }

  void arm(Fault next) {
    calls.set(0);
    snapshotInserted = false;
    fault = next;
  }

  void interruptWith(Runnable rival) {
    intruder = rival;
  }

  /** Gives whether a call has failed. */
  boolean calmDown() {
    boolean failed = fault != null && calls.get() > fault.skipped();
    fault = null;
    intruder = null;
    return failed;
  }

  private <T> T watch(Class<T> type, Object target, String sql) {
    return type.cast(
        Proxy.newProxyInstance(
            Saboteur.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              String name = method.getName();
              String text = arguments != null && arguments[0] instanceof String given ? given : sql;
              Callable<Object> real = () -> invoke(method, target, arguments);
              if (type == Storage.class) {
                return STORAGE_CALLS.contains(name) ? toStorage(real) : real.call();
              } else if (name.startsWith("execute")) {
                return toCatalog(text, real);
              }
              Class<?> made = method.getReturnType();
              return Statement.class.isAssignableFrom(made)
                  ? watch(made, real.call(), text)
                  : real.call();
            }));
  }

  private Object toStorage(Callable<Object> real) throws Exception {
    if (isPlayer() && intruder != null) {
      Runnable rival = intruder;
      intruder = null;
      rival.run();
      intruder = rival;
    }
    if (strikes(Fault.Kind.STORAGE, real)) {
      throw ErrorCode.STORAGE.error("An injected fault.");
    }
    return real.call();
  }

  private Object toCatalog(String sql, Callable<Object> real) throws Exception {
    if (fault != null && isPlayer()) {
      snapshotInserted |= sql.contains("INSERT INTO ducklake_snapshot ");
      if (strikes(Fault.Kind.CONNECTION, real)
          || (snapshotInserted && sql.contains("COMMIT") && strikes(Fault.Kind.COMMIT, real))) {
        throw new SQLException("An injected fault.", "08006");
      }
    }
    return real.call();
  }

  private boolean strikes(Fault.Kind kind, Callable<Object> real) throws Exception {
    Fault armed = fault;
    if (armed == null || armed.kind() != kind || calls.getAndIncrement() != armed.skipped()) {
      return false;
    }
    if (armed.afterwards() && real.call() instanceof AutoCloseable opened) {
      opened.close();
    }
    return true;
  }

  private boolean isPlayer() {
    return Thread.currentThread().equals(player);
  }

  private static Object invoke(Method method, Object target, Object[] arguments) throws Exception {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }
}
