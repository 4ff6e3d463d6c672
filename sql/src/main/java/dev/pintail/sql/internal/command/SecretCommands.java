package dev.pintail.sql.internal.command;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.sql.Result;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.session.Secret;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** CREATE SECRET and DROP SECRET. */
record SecretCommands(Execution execution) {
  private static final Map<String, List<String>> OPTIONS =
      Map.of(
          "s3",
          List.of(
              "key_id",
              "secret",
              "session_token",
              "region",
              "endpoint",
              "url_style",
              "use_ssl",
              "scope",
              "provider"),
          "ducklake",
          List.of(
              "metadata_path",
              "data_path",
              "metadata_schema",
              "metadata_catalog",
              "encrypted",
              "provider"),
          "postgres",
          List.of(
              "host",
              "hostaddr",
              "port",
              "database",
              "dbname",
              "user",
              "password",
              "sslmode",
              "sslcert",
              "sslkey",
              "sslrootcert",
              "sslpassword",
              "sslcrl",
              "target_session_attrs",
              "passfile",
              "service",
              "channel_binding",
              "require_auth",
              "connect_timeout",
              "application_name",
              "options",
              "provider"));

  Result create(ShellParser.CreateSecretContext command) {
    Map<String, String> options = OptionLists.read(execution, command.optionList());
    String type = Names.fold(requireNonNullElse(options.remove("type"), ""));
    List<String> known = OPTIONS.get(type);
    if (known == null) {
      throw ErrorCode.UNSUPPORTED.error(
          "That TYPE of secret is not supported. The types are %s.",
          String.join(", ", new TreeSet<>(OPTIONS.keySet())));
    }
    if (command.PERSISTENT() != null) {
      throw ErrorCode.UNSUPPORTED.error(
          "PERSISTENT secrets are not supported: Pintail writes no credentials to disk. Create the"
              + " secret in each session, or use the environment.");
    }
    if (!options.keySet().stream()
        .filter(option -> !(type.equals("ducklake") && option.startsWith("meta_")))
        .allMatch(known::contains)) {
      // The stray word could be a password that lost its quotes.
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A %s secret takes only these options: %s.", type, String.join(", ", known));
    }
    if (type.equals("ducklake") && !options.containsKey("metadata_path")) {
      throw ErrorCode.INVALID_ARGUMENT.error("A ducklake secret needs a METADATA_PATH.");
    }
    String name =
        command.identifier() == null ? Secret.defaultName(type) : Tokens.name(command.identifier());
    Secret secret = new Secret(name, type, options);
    if (!execution.state().shared.secrets.add(secret, command.orReplace() != null)
        && command.ifNotExists() == null) {
      throw ErrorCode.ALREADY_EXISTS.error("A secret named \"%s\" already exists.", name);
    }
    return Result.NONE;
  }

  Result drop(ShellParser.DropSecretContext command) {
    String name = Tokens.name(command.identifier());
    if (!execution.state().shared.secrets.remove(name) && command.ifExists() == null) {
      throw ErrorCode.NOT_FOUND.error("There is no secret named \"%s\".", name);
    }
    return Result.NONE;
  }
}
