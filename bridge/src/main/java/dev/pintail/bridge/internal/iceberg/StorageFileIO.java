package dev.pintail.bridge.internal.iceberg;

import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.LakeException;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.types.Types;

/** Gives Iceberg's library the lake's storage, for metadata files, which it holds in memory. */
final class StorageFileIO implements FileIO {
  private final transient Workbench bench;
  private final boolean hasFixedPartitions;
  private final AtomicLong misses = new AtomicLong();

  StorageFileIO(Workbench bench) {
    this(bench, List.of());
  }

  /** For the files of a table that another program wrote. */
  StorageFileIO(Workbench bench, List<PartitionSpec> specs) {
    this.bench = bench;
    this.hasFixedPartitions =
        specs.stream()
            .flatMap(spec -> spec.partitionType().fields().stream())
            .anyMatch(field -> field.type() instanceof Types.FixedType);
  }

  /** How often a file to be read did not exist. The library wraps that failure in many ways. */
  long misses() {
    return misses.get();
  }

  @Override
  public InputFile newInputFile(String location) {
    return input(location, UnaryOperator.identity());
  }

  @Override
  public InputFile newInputFile(ManifestFile manifest) {
    return input(
        manifest.path(),
        bytes ->
            hasFixedPartitions ? FixedPartitions.forLibrary(bytes, manifest.partitions()) : bytes);
  }

  private InputFile input(String location, UnaryOperator<byte[]> adapt) {
    String path = bench.absolute(location);
    try {
      return new InMemoryInputFile(location, adapt.apply(bench.storage().read(path)));
    } catch (LakeException e) {
      misses.addAndGet(bench.storage().find(path).isPresent() ? 0 : 1);
      throw e;
    }
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new OutputFile() {
      @Override
      public PositionOutputStream create() {
        return new Upload(location);
      }

      @Override
      public PositionOutputStream createOrOverwrite() {
        return create();
      }

      @Override
      public String location() {
        return location;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(location);
      }
    };
  }

  @Override
  public void deleteFile(String location) {
    bench.storage().delete(List.of(location));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** Stores its bytes when it is closed. */
  private final class Upload extends PositionOutputStream {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final String path;
    private boolean closed;

    Upload(String path) {
      this.path = path;
    }

    @Override
    public long getPos() {
      return bytes.size();
    }

    @Override
    public void write(int value) {
      bytes.write(value);
    }

    @Override
    public void write(byte[] values, int offset, int length) {
      bytes.write(values, offset, length);
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        bench.storage().write(path, bytes.toByteArray());
      }
    }
  }
}
