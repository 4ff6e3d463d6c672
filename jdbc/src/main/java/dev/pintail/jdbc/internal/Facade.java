package dev.pintail.jdbc.internal;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Implements one of JDBC's huge interfaces with only the methods that matter. A call goes to the
 * subclass's public method of the same signature, or else to {@link #otherwise}. Here alone, closed
 * objects are refused and failures become {@link SQLException}.
 */
public abstract class Facade<T> {
  private static final Object[] NO_ARGUMENTS = {};

  /** JDBC lets these be called on a closed object, or forbids them to throw a plain exception. */
  private static final Set<String> ALWAYS_ALLOWED =
      Set.of("close", "isClosed", "isValid", "abort", "setClientInfo", "toString");

  private static final ClassValue<Map<Method, Optional<Method>>> IMPLEMENTATIONS =
      new ClassValue<>() {
        @Override
        protected Map<Method, Optional<Method>> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Map<Method, Optional<Method>> implementations = IMPLEMENTATIONS.get(getClass());
  private final T jdbc;

  Facade(Class<? extends T> api) {
    jdbc =
        api.cast(
            Proxy.newProxyInstance(
                Facade.class.getClassLoader(), new Class<?>[] {api}, this::dispatch));
  }

  /** The object that applications see. */
  final T jdbc() {
    return jdbc;
  }

  void requireOpen() throws SQLException {}

  /** Answers a call for which there is no method. */
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    throw SqlErrors.unsupported(
        method.getDeclaringClass().getSimpleName() + "." + method.getName());
  }

  public final <W> W unwrap(Class<W> type) throws SQLException {
    return unwrap(jdbc, type);
  }

  public final boolean isWrapperFor(Class<?> type) {
    return type.isInstance(jdbc);
  }

  public static <W> W unwrap(Object wrapper, Class<W> type) throws SQLException {
    if (!type.isInstance(wrapper)) {
      throw SqlErrors.invalidArgument("This object does not wrap a " + type.getName() + ".");
    }
    return type.cast(wrapper);
  }

  /** Passes a call on to an object of DuckDB's driver. */
  static @Nullable Object forward(Object engine, Method method, @Nullable Object[] arguments)
      throws SQLException {
    try {
      return method.invoke(engine, arguments);
    } catch (ReflectiveOperationException e) {
      throw SqlErrors.fromEngine(requireNonNullElse(e.getCause(), e));
    }
  }

  private @Nullable Object dispatch(
      Object proxy, Method method, @Nullable Object @Nullable [] given) throws SQLException {
    @Nullable Object[] arguments = given == null ? NO_ARGUMENTS : given;
    if (method.getDeclaringClass() == Object.class && !method.getName().equals("toString")) {
      return method.getName().equals("equals") ? (Object) (proxy == arguments[0]) : hashCode();
    }
    try {
      if (!ALWAYS_ALLOWED.contains(method.getName())) {
        requireOpen();
      }
      Optional<Method> own = implementations.computeIfAbsent(method, this::findImplementation);
      return own.isPresent() ? own.get().invoke(this, arguments) : otherwise(method, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error fatal
          && !(fatal instanceof OutOfMemoryError || fatal instanceof StackOverflowError)) {
        throw fatal;
      }
      throw SqlErrors.translate(requireNonNullElse(e.getCause(), e));
    } catch (IllegalAccessException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      throw SqlErrors.translate(e);
    }
  }

  private Optional<Method> findImplementation(Method method) {
    try {
      return Optional.of(getClass().getMethod(method.getName(), method.getParameterTypes()));
    } catch (NoSuchMethodException absent) {
      return Optional.empty();
    }
  }
}
