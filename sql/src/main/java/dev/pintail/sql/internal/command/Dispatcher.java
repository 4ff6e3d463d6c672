package dev.pintail.sql.internal.command;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.grammar.ShellParserBaseVisitor;
import dev.pintail.sql.internal.session.Result;
import dev.pintail.sql.internal.syntax.Tokens;
import org.antlr.v4.runtime.tree.RuleNode;

/** Sends each kind of statement to the class that runs it. */
public final class Dispatcher extends ShellParserBaseVisitor<Result> {
  private final Execution execution;
  private final Commands commands;

  Dispatcher(Execution execution, Commands commands) {
    this.execution = execution;
    this.commands = commands;
  }

  /** What is left is transaction control, which only a session itself may run. */
  @Override
  public Result visitChildren(RuleNode node) {
    throw new LakeException(
        ErrorCode.TRANSACTION_STATE,
        "BEGIN, COMMIT, ROLLBACK and savepoints cannot be part of a batch or of another"
            + " statement.");
  }

  @Override
  public Result visitAttach(ShellParser.AttachContext command) {
    return new AttachCommands(execution).attach(command);
  }

  @Override
  public Result visitDetach(ShellParser.DetachContext command) {
    return new AttachCommands(execution).detach(command);
  }

  @Override
  public Result visitUse(ShellParser.UseContext command) {
    return new SearchPaths(execution.state()).use(Tokens.names(command.qualifiedName()));
  }

  @Override
  public Result visitExtension(ShellParser.ExtensionContext command) {
    return AttachCommands.extension(command);
  }

  @Override
  public Result visitSetVariable(ShellParser.SetVariableContext command) {
    return new EngineCommands(execution).setVariable(command);
  }

  @Override
  public Result visitSet(ShellParser.SetContext command) {
    return new SettingCommands(execution).set(command);
  }

  @Override
  public Result visitReset(ShellParser.ResetContext command) {
    return new SettingCommands(execution).reset(command);
  }

  @Override
  public Result visitPragma(ShellParser.PragmaContext command) {
    return new SettingCommands(execution).pragma(command);
  }

  @Override
  public Result visitPrepare(ShellParser.PrepareContext command) {
    return new PreparedCommands(execution, commands).prepare(command);
  }

  @Override
  public Result visitExecute(ShellParser.ExecuteContext command) {
    return new PreparedCommands(execution, commands).execute(command);
  }

  @Override
  public Result visitDeallocate(ShellParser.DeallocateContext command) {
    return new PreparedCommands(execution, commands).deallocate(command);
  }

  @Override
  public Result visitExplain(ShellParser.ExplainContext command) {
    return new EngineCommands(execution).explain(command);
  }

  @Override
  public Result visitCall(ShellParser.CallContext command) {
    return new EngineCommands(execution).call(command);
  }

  @Override
  public Result visitCheckpoint(ShellParser.CheckpointContext command) {
    return new EngineCommands(execution).checkpoint(command);
  }

  @Override
  public Result visitVacuum(ShellParser.VacuumContext command) {
    return new EngineCommands(execution).vacuum(command);
  }

  @Override
  public Result visitExport(ShellParser.ExportContext command) {
    return new EngineCommands(execution).export(command);
  }

  @Override
  public Result visitCreateSchema(ShellParser.CreateSchemaContext command) {
    return new ObjectCommands(execution).createSchema(command);
  }

  @Override
  public Result visitCreateTable(ShellParser.CreateTableContext command) {
    return new CreateTable(execution).run(command);
  }

  @Override
  public Result visitCreateView(ShellParser.CreateViewContext command) {
    return new ObjectCommands(execution).createView(command);
  }

  @Override
  public Result visitCreateMacro(ShellParser.CreateMacroContext command) {
    return new CreateMacro(execution).run(command);
  }

  @Override
  public Result visitCreateSecret(ShellParser.CreateSecretContext command) {
    return new SecretCommands(execution).create(command);
  }

  @Override
  public Result visitCreateIndex(ShellParser.CreateIndexContext command) {
    return new ObjectCommands(execution).createIndex(command);
  }

  @Override
  public Result visitDropSecret(ShellParser.DropSecretContext command) {
    return new SecretCommands(execution).drop(command);
  }

  @Override
  public Result visitDrop(ShellParser.DropContext command) {
    return new ObjectCommands(execution).drop(command);
  }

  @Override
  public Result visitAlter(ShellParser.AlterContext command) {
    return AlterTable.run(execution, command);
  }

  @Override
  public Result visitComment(ShellParser.CommentContext command) {
    return new ObjectCommands(execution).comment(command);
  }

  @Override
  public Result visitInsert(ShellParser.InsertContext command) {
    return new Insert(execution).run(command);
  }

  @Override
  public Result visitUpdate(ShellParser.UpdateContext command) {
    return new UpdateAndDelete(execution).update(command);
  }

  @Override
  public Result visitDelete(ShellParser.DeleteContext command) {
    return new UpdateAndDelete(execution).delete(command);
  }

  @Override
  public Result visitTruncate(ShellParser.TruncateContext command) {
    return new UpdateAndDelete(execution).truncate(command);
  }

  @Override
  public Result visitMerge(ShellParser.MergeContext command) {
    return MergeCommand.run(execution, command);
  }

  @Override
  public Result visitCopyDatabase(ShellParser.CopyDatabaseContext command) {
    return CopyDatabase.run(execution, commands, command);
  }

  @Override
  public Result visitCopy(ShellParser.CopyContext command) {
    return new Copy(execution).run(command);
  }
}
