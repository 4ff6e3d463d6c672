package dev.pintail.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SubcommandsTest {
  /** The examples are run with those of the manual. */
  @Test
  void everyCommandIsFoundByItsNameAndHasAnExample() {
    assertThat(Subcommands.all()).isNotEmpty();
    for (Subcommand command : Subcommands.all()) {
      CommandLine commandLine = command.commandLine();
      String name = commandLine.getCommandName();
      assertThat(Subcommands.find(name)).containsInstanceOf(command.getClass());
      assertThat(commandLine.getUsageMessage())
          .contains("--format", "--init")
          .containsPattern("Examples:\\R  pintail " + name + " ");
    }
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "t,main,t",
        "my table,main,my table",
        "s.t,s,t",
        "\"a.b\",main,a.b",
        "\"s\"\"\".t,s\",t"
      })
  void readsTheNameOfATable(String argument, String schema, String table) {
    assertThat(new TableArgument().convert(argument)).isEqualTo(new TableName(schema, table));
  }
}
