package dev.pintail.engine.query;

import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.ErrorCode;
import dev.pintail.procedure.Call;

/** The embedded engine as the core sees it, and the way back to it for a procedure. */
public interface EngineRunner extends JobRunner {
  /** The engine of a call, for a procedure that writes SQL for it. */
  static EngineRunner of(Call call) {
    if (call.runner() instanceof EngineRunner engine) {
      return engine;
    }
    throw ErrorCode.UNSUPPORTED.error("This procedure needs the embedded engine.");
  }

  /** The caller's own, so that cancelling the caller stops what runs on it. */
  DuckConnection connection();

  LakeSql lakeSql();
}
