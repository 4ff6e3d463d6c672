package dev.pintail.sql.faults;

import dev.pintail.Lake;
import dev.pintail.LakeOpener;
import dev.pintail.storage.LocalFile;
import dev.pintail.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/** Shows a test each call that a lake makes to its storage or its catalog. */
final class Calls {
  private static final Set<String> STORAGE_CALLS =
      Set.of(
          "createDirectory",
          "createStagingDirectory",
          "put",
          "open",
          "fetch",
          "find",
          "list",
          "delete");
  private static final Pattern CHANGE = Pattern.compile("\\b(INSERT|UPDATE|DELETE|CREATE|DROP)\\b");

  private Calls() {}

  /**
   * @param text the SQL, or the name of the storage method
   */
  record Call(boolean toCatalog, String text) {
    boolean changes() {
      return toCatalog ? CHANGE.matcher(text).find() : text.equals("put") || text.equals("delete");
    }

    boolean commits() {
      return toCatalog && text.contains("COMMIT") && !text.endsWith("COMMITTED");
    }
  }

  interface Interceptor {
    Interceptor NONE = (call, real) -> real.call();

    Object around(Call call, Callable<Object> real) throws Exception;
  }

  static LakeOpener through(Interceptor interceptor) {
    return (config, storage) ->
        Lake.open(
            config,
            watch(Storage.class, storage, "", interceptor),
            connection -> watch(Connection.class, connection, "", interceptor));
  }

  private static <T> T watch(Class<T> type, Object target, String sql, Interceptor interceptor) {
    boolean toCatalog = type != Storage.class && type != LocalFile.class;
    return type.cast(
        Proxy.newProxyInstance(
            Calls.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              String name = method.getName();
              if (name.equals("equals")) {
                return proxy == arguments[0];
              }
              String text = arguments != null && arguments[0] instanceof String given ? given : sql;
              Callable<Object> real = () -> invoke(method, target, arguments);
              Object result;
              if (toCatalog && name.startsWith("execute")) {
                result = interceptor.around(new Call(true, text), real);
              } else if (toCatalog && name.equals("commit")) {
                result = interceptor.around(new Call(true, "COMMIT"), real);
              } else if (!toCatalog && STORAGE_CALLS.contains(name) && !isEmptyBatch(arguments)) {
                result = interceptor.around(new Call(false, name), real);
              } else {
                result = real.call();
              }
              Class<?> made = method.getReturnType();
              return made == Statement.class
                      || made == PreparedStatement.class
                      || made == LocalFile.class
                  ? watch(made, result, text, interceptor)
                  : result;
            }));
  }

  private static boolean isEmptyBatch(Object[] arguments) {
    return arguments[0] instanceof Collection<?> batch && batch.isEmpty();
  }

  private static Object invoke(Method method, Object target, Object[] arguments) throws Exception {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }
}
