import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Writes the bulk of the driver's source, from the interfaces of java.sql, into a folder.
 *
 * <p>{@code PartialX} sends each method of {@code X} to {@code Facade.otherwise}, so a class spells
 * out only those that matter. {@code GuardedX} is what applications get of an object that runs SQL:
 * it refuses calls once that is closed, and turns failures into {@link SQLException}.
 */
public final class GenerateFacades {
  private static final List<Class<?>> GUARDED =
      List.of(Connection.class, Statement.class, PreparedStatement.class);
  private static final List<Class<?>> PLAIN =
      List.of(
          ResultSet.class,
          ResultSetMetaData.class,
          ParameterMetaData.class,
          DatabaseMetaData.class,
          Array.class);
  private static final Set<String> ALLOWED_WHEN_CLOSED =
      Set.of("close", "isClosed", "isValid", "abort");

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0], "dev/pintail/jdbc/internal"));
    for (Class<?> api : PLAIN) {
      writePartial(folder, api);
    }
    for (Class<?> api : GUARDED) {
      writePartial(folder, api);
      write(
          folder,
          "Guarded" + api.getSimpleName(),
          """
          final class Guarded%1$s implements %2$s {
            private final Partial%1$s target;
            Guarded%1$s(Partial%1$s target) { this.target = target; }
            public String toString() { return target.toString(); }
          """
              .formatted(api.getSimpleName(), api.getName()),
          api.getMethods(),
          GenerateFacades::guarded);
    }
  }

  private static void writePartial(Path folder, Class<?> api) throws IOException {
    write(
        folder,
        "Partial" + api.getSimpleName(),
        "interface Partial%s extends %s, %s {\n"
            .formatted(
                api.getSimpleName(),
                api.getName(),
                api == PreparedStatement.class ? "PartialStatement" : "Facade"),
        api.getDeclaredMethods(),
        GenerateFacades::partial);
  }

  private static String partial(Method method) {
    if (!mayFail(method)) {
      return "";
    }
    String name = method.getName();
    String arguments = arguments(method);
    String call;
    if (method.getDeclaringClass() == ResultSet.class
        && name.startsWith("get")
        && method.getParameterCount() > 0
        && method.getParameterTypes()[0] == String.class) {
      call = "%s(%s)".formatted(name, arguments.replace("a0", "findColumn(a0)"));
    } else {
      call = "otherwise(\"%s\", new Object[] {%s})".formatted(name, arguments);
      call = isVoid(method) ? call : "(%s) %s".formatted(name(method.getGenericReturnType()), call);
    }
    return "  default %s { %s }\n".formatted(signature(method), statement(method, call));
  }

  private static String guarded(Method method) {
    String call = statement(method, "target.%s(%s)".formatted(method.getName(), arguments(method)));
    if (!mayFail(method)) {
      return "  public %s { %s }\n".formatted(signature(method), call);
    }
    return """
      public %s {
        try { %s%s }
        catch (RuntimeException | OutOfMemoryError | StackOverflowError e) { throw SqlErrors.translate(e); }
      }
    """
        .formatted(
            signature(method),
            ALLOWED_WHEN_CLOSED.contains(method.getName()) ? "" : "target.requireOpen(); ",
            call);
  }

  private static void write(
      Path folder, String name, String head, Method[] methods, Function<Method, String> source)
      throws IOException {
    Files.writeString(
        folder.resolve(name + ".java"),
        Arrays.stream(methods)
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .sorted(Comparator.comparing(Method::toString))
            .map(source)
            .collect(
                joining(
                    "",
                    """
                    // Written by GenerateFacades.
                    package dev.pintail.jdbc.internal;

                    @org.jspecify.annotations.NullUnmarked
                    @SuppressWarnings({"deprecation", "unchecked"})
                    public\s\
                    """
                        + head,
                    "}\n")));
  }

  private static String signature(Method method) {
    Type[] types = method.getGenericParameterTypes();
    return "%s%s %s(%s)%s"
        .formatted(
            method.getTypeParameters().length == 0
                ? ""
                : "<" + method.getTypeParameters()[0] + "> ",
            name(method.getGenericReturnType()),
            method.getName(),
            IntStream.range(0, types.length)
                .mapToObj(i -> name(types[i]) + " a" + i)
                .collect(joining(", ")),
            Arrays.stream(method.getExceptionTypes())
                .map(type -> " throws " + type.getName())
                .collect(joining()));
  }

  private static String arguments(Method method) {
    return IntStream.range(0, method.getParameterCount())
        .mapToObj(i -> "a" + i)
        .collect(joining(", "));
  }

  private static String statement(Method method, String call) {
    return (isVoid(method) ? "" : "return ") + call + ";";
  }

  private static boolean mayFail(Method method) {
    return List.of(method.getExceptionTypes()).contains(SQLException.class);
  }

  private static boolean isVoid(Method method) {
    return method.getReturnType() == void.class;
  }

  private static String name(Type type) {
    return type.getTypeName();
  }
}
