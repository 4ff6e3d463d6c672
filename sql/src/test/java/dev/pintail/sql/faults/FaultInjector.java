package dev.pintail.sql.faults;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes chosen calls to the storage and the catalog fail. */
final class FaultInjector implements Calls.Interceptor {
  /**
   * @param first the first call to fail, counted from 0
   * @param length how many calls in a row fail
   * @param afterwards whether a call is made before it fails
   * @param disconnects whether the catalog's error says that the connection is gone
   */
  record Fault(int first, int length, boolean afterwards, boolean disconnects) {
    static final Fault NONE = new Fault(0, 0, false, false);
  }

  private final AtomicInteger calls = new AtomicInteger();
  private volatile Fault fault = Fault.NONE;

  /** What a step did under a fault. It did not meet the fault if it made too few calls. */
  record Outcome(Optional<LakeException> failure, int calls) {}

  Outcome run(Step step, Writer writer, Fault planned) {
    calls.set(0);
    fault = planned;
    try {
      return new Outcome(CheckedLake.attempt(step, writer), calls.get());
    } finally {
      fault = Fault.NONE;
    }
  }

  @Override
  public Object around(Calls.Call call, Callable<Object> real) throws Exception {
    int position = calls.getAndIncrement() - fault.first;
    if (position < 0 || position >= fault.length) {
      return real.call();
    }
    if (fault.afterwards && real.call() instanceof AutoCloseable opened) {
      opened.close();
    }
    if (call.toCatalog()) {
      throw new SQLException("injected fault", fault.disconnects ? "08006" : "58030");
    }
    throw new LakeException(ErrorCode.STORAGE, "injected fault");
  }
}
