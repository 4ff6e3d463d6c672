package dev.pintail.internal.procedure;

import static dev.pintail.procedure.Procedure.Need.WRITE;

import dev.pintail.model.CommitInfo;
import dev.pintail.model.LakeOption;
import dev.pintail.model.ObjectId;
import dev.pintail.model.Type;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Call;
import dev.pintail.procedure.Procedure;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The procedures that set a lake's options, and its next commit's message. */
public final class Labels {
  public static final List<Procedure> ALL =
      List.of(
          Procedure.named("set_option", "Sets an option of the lake, a schema or a table")
              .required("option value")
              .named("table_name schema")
              .needs(WRITE)
              .runs(Labels::setOption),
          Procedure.named("set_commit_message", "Describes the snapshot that the transaction makes")
              .required("author message")
              .named("extra_info")
              .runs(Labels::setCommitMessage));

  private Labels() {}

  private static List<List<@Nullable Object>> setOption(Call call) {
    Arguments arguments = call.arguments();
    LakeOption option = LakeOption.named(arguments.get("option").text("The option's name"));
    String value = arguments.get("value").text("The option's value");
    Transaction transaction = call.transaction();
    Optional<ObjectId> table = call.findTableName().map(name -> transaction.table(name).id());
    Optional<ObjectId> scope =
        table.or(
            () ->
                arguments.text("schema").map(name -> transaction.definitions().schema(name).id()));
    transaction.setOption(option, value, scope.orElse(null));
    return List.of();
  }

  private static List<List<@Nullable Object>> setCommitMessage(Call call) {
    call.transaction()
        .setCommitInfo(
            new CommitInfo(text(call, "author"), text(call, "message"), text(call, "extra_info")));
    return List.of();
  }

  private static @Nullable String text(Call call, String name) {
    return call.arguments().find(name).map(given -> (String) given.as(Type.VARCHAR)).orElse(null);
  }
}
