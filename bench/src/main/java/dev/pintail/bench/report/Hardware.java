package dev.pintail.bench.report;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Describes the machine. */
public final class Hardware {
  private Hardware() {}

  public static String describe() throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return "%s cores of %s, %s GB, %s %s, %s %s"
        .formatted(
            system.getAvailableProcessors(),
            processor().orElse(system.getArch()),
            Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
            system.getName(),
            system.getArch(),
            System.getProperty("java.vm.name"),
            System.getProperty("java.version"));
  }

  private static Optional<String> processor() throws IOException {
    Path info = Path.of("/proc/cpuinfo");
    if (!Files.exists(info)) {
      return Optional.empty();
    }
    return Files.readAllLines(info).stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst();
  }
}
