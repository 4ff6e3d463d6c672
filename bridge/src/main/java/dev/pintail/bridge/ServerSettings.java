package dev.pintail.bridge;

import dev.pintail.model.ErrorCode;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * How a lake is served.
 *
 * @param port 0 for any that is free
 * @param token what clients must send as a bearer token. Only a loopback address can do without
 * @param snapshots how many of each table's newest snapshots clients can travel to
 * @param metadataDirectory where manifests and copies go, if not into each table's directory
 */
public record ServerSettings(
    InetAddress address,
    int port,
    @Nullable String token,
    int snapshots,
    @Nullable String metadataDirectory) {
  public static final int DEFAULT_SNAPSHOTS = 50;

  public ServerSettings {
    require(port >= 0 && port <= 65_535, "The port must be between 0 and 65535.");
    require(snapshots >= 1, "At least one snapshot of each table must be served.");
    require(
        token == null || token.matches("\\p{Graph}+"),
        "The token must be printable ASCII without spaces, and not empty.");
    require(
        token != null || address.isLoopbackAddress(),
        "Serving on %s needs a bearer token, as other machines could reach it. Set PINTAIL_TOKEN, or give --token."
            .formatted(address.getHostAddress()));
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return "ServerSettings[address=" + address + ", port=" + port + "]";
  }

  private static void require(boolean valid, String message) {
    if (!valid) {
      throw ErrorCode.INVALID_ARGUMENT.error(message);
    }
  }
}
