package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.procedure.Argument;
import dev.pintail.procedure.Arguments;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the arguments of a table function from its syntax tree. */
final class CallArguments {
  private CallArguments() {}

  static Arguments of(Rewrite rewrite, JsonObject function, Surroundings around) {
    List<Argument> positional = new ArrayList<>();
    Map<String, Argument> named = new LinkedHashMap<>();
    for (JsonObject argument : Trees.objects(function, "arguments")) {
      String name = Trees.text(argument, "name");
      JsonObject value = argument.getAsJsonObject("expression");
      if (name.isEmpty()
          && Trees.text(value, "type").equals("COMPARE_EQUAL")
          && Trees.columnNames(value.getAsJsonObject("left")).size() == 1) {
        name = Trees.columnNames(value.getAsJsonObject("left")).get(0);
        value = value.getAsJsonObject("right");
      }
      Argument lazy = ExpressionArgument.of(rewrite, value, around);
      if (name.isEmpty()) {
        positional.add(lazy);
      } else if (named.put(Names.fold(name), lazy) != null) {
        throw new LakeException(
            ErrorCode.INVALID_STATEMENT, "The parameter %s is given twice.".formatted(name));
      }
    }
    return new Arguments(positional, named);
  }
}
