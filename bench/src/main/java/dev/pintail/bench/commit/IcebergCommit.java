package dev.pintail.bench.commit;

import dev.pintail.bench.harness.Checks;
import dev.pintail.bench.harness.LakeAddress;
import dev.pintail.bench.harness.Operation;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Iceberg's append of one row. Its table is built apart from this module, so the two share only the
 * JDK's interfaces.
 */
public final class IcebergCommit implements Operation {
  private final Object table;

  public IcebergCommit(LakeAddress address) throws ReflectiveOperationException {
    table =
        Class.forName("dev.pintail.bench.iceberg.EventTable")
            .getConstructor(String.class, String.class)
            .newInstance(address.catalogUrl(), address.dataPath());
    append(0);
  }

  @SuppressWarnings("unchecked")
  private void append(long id) {
    ((Consumer<List<Object>>) table).accept(List.of(id, Events.amount(id), Events.NOTE));
  }

  @Override
  public void run(long id) {
    append(id);
  }

  @Override
  public void verify(long commits) {
    Checks.expect("the rows", Events.totals(commits), ((Supplier<?>) table).get());
  }

  @Override
  public void close() {
    try {
      ((Closeable) table).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
