package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.procedure.Argument;
import dev.pintail.scan.History;
import dev.pintail.scan.LakeReader;
import dev.pintail.sql.internal.session.Attachment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** The {@code AT (VERSION => ...)} and {@code AT (TIMESTAMP => ...)} clauses. */
final class TimeTravel {
  private TimeTravel() {}

  static Function<Attachment, LakeReader> readers(
      Rewrite rewrite, JsonObject clause, Surroundings around) {
    Argument when = ExpressionArgument.of(rewrite, clause.getAsJsonObject("expr"), around);
    String unit = Names.fold(Trees.text(clause, "unit"));
    if (!unit.equals("version") && !unit.equals("timestamp")) {
      throw new LakeException(
          ErrorCode.INVALID_STATEMENT, "AT takes VERSION or TIMESTAMP, not %s.".formatted(unit));
    }
    Map<Attachment, LakeReader> readers = new HashMap<>();
    return lake ->
        readers.computeIfAbsent(
            lake,
            unused -> {
              History history = rewrite.state.transactions.of(lake).history();
              return unit.equals("version")
                  ? history.at(when.number("The version"))
                  : history.at(when.time("The timestamp"));
            });
  }
}
