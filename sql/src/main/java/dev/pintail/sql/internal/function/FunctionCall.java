package dev.pintail.sql.internal.function;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import dev.pintail.procedure.Argument;
import dev.pintail.procedure.Arguments;
import dev.pintail.sql.internal.session.Attachment;
import dev.pintail.sql.internal.session.LakeName;
import dev.pintail.sql.internal.session.NameResolver;
import dev.pintail.sql.internal.session.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call of a lake's function, in either form: {@code ducklake_name('lake', ...)} or {@code
 * lake.name(...)}.
 *
 * @param schema the schema that qualifies the short form; null for the long one
 * @param arguments without the lake's name
 */
public record FunctionCall(
    String name, Attachment lake, @Nullable String schema, Arguments arguments) {
  private static final String PREFIX = "ducklake_";

  /** A function with this ending takes a source first, and then the lake. */
  private static final String IMPORT_SUFFIX = "_to_ducklake";

  /** Empty if the name is not that of a lake's function. */
  public static Optional<FunctionCall> resolve(
      SessionState state, NameResolver names, List<String> path, Supplier<Arguments> arguments) {
    String written = Names.fold(path.get(path.size() - 1));
    String name = written.startsWith(PREFIX) ? written.substring(PREFIX.length()) : written;
    // DuckDB has a checkpoint(database) of its own.
    if (!LakeFunctions.exists(name) || (path.size() == 1 && written.equals("checkpoint"))) {
      return Optional.empty();
    }
    boolean imports = name.endsWith(IMPORT_SUFFIX);
    if (name.equals(written) && !imports) {
      Optional<LakeName> place = names.findQualifier(path);
      return place.map(
          in -> new FunctionCall(name, in.attachment(), in.name().schema(), arguments.get()));
    }
    Arguments all = arguments.get();
    List<Argument> others = new ArrayList<>(all.positional());
    int lakeIndex = imports ? 1 : 0;
    if (others.size() <= lakeIndex) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "The %s argument of %s is the name of an attached lake.",
          imports ? "second" : "first", written);
    }
    String lake = others.remove(lakeIndex).text("The name of the lake");
    Attachment attachment = state.shared.lake(lake).orElse(null);
    if (attachment == null) {
      throw ErrorCode.NOT_FOUND.error("No lake is attached as \"%s\".", lake);
    }
    return Optional.of(
        new FunctionCall(name, attachment, null, new Arguments(others, all.named())));
  }

  /** Checks the number of positional arguments, and the names of the others. */
  public void check(int least, int most, String... parameters) {
    arguments.check(name, least, most, List.of(parameters));
  }

  /** The table that the first argument names, in the schema that the call names. */
  public TableName tableName() {
    return new TableName(
        arguments.text("schema").orElse(requireNonNullElse(schema, Schema.MAIN)),
        arguments.positional().get(0).text("The table's name"));
  }
}
