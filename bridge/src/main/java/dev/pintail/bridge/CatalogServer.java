package dev.pintail.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pintail.Lake;
import dev.pintail.bridge.internal.rest.Reply;
import dev.pintail.bridge.internal.rest.Request;
import dev.pintail.bridge.internal.rest.RestError;
import dev.pintail.bridge.internal.rest.Routes;
import dev.pintail.bridge.internal.view.TableViews;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.engine.Engine;
import dev.pintail.model.ErrorCode;
import dev.pintail.transaction.Transaction;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.time.Clock;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Serves a lake as a read-only Iceberg REST catalog, until it is closed. */
public final class CatalogServer implements AutoCloseable {
  private static final int MAX_THREADS = 200;
  private static final int SECONDS_TO_SEND_A_REQUEST = 30;
  private static final String BEARER = "Bearer ";
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile(
          "(localhost|127(\\.\\d{1,3}){3}|\\[[0:]+1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

  private final ServerSettings settings;
  private final HttpServer server;
  private final Engine engine;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          MAX_THREADS, MAX_THREADS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
  private final Routes routes;
  private final Consumer<RuntimeException> onFailure;

  private CatalogServer(
      Lake lake, ServerSettings settings, Consumer<RuntimeException> onFailure, Clock clock) {
    try (Transaction transaction = lake.begin()) {
      TableViews.requireUnencrypted(transaction.options());
    }
    // The JDK's server takes these from nowhere else. Without a limit, silent clients hold threads.
    System.getProperties()
        .putIfAbsent("sun.net.httpserver.maxReqTime", Integer.toString(SECONDS_TO_SEND_A_REQUEST));
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    try {
      this.server =
          HttpServer.create(new InetSocketAddress(settings.address(), settings.port()), 0);
    } catch (IOException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          e,
          "Cannot listen on %s, port %s: %s.",
          settings.address().getHostAddress(),
          settings.port(),
          e.getMessage());
    }
    this.engine = Engine.start();
    this.settings = settings;
    this.onFailure = onFailure;
    this.routes =
        new Routes(new Workbench(lake, engine::connect, this::checkOpen), settings, clock);
    threads.allowCoreThreadTimeOut(true);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /**
   * The lake stays the caller's, and may be read-only.
   *
   * @param onFailure is told of each request that failed through no fault of its client
   */
  public static CatalogServer start(
      Lake lake, ServerSettings settings, Consumer<RuntimeException> onFailure) {
    return start(lake, settings, onFailure, Clock.systemUTC());
  }

  public static CatalogServer start(
      Lake lake, ServerSettings settings, Consumer<RuntimeException> onFailure, Clock clock) {
    return new CatalogServer(lake, settings, onFailure, clock);
  }

  /** What clients are to be given as the catalog's URI. */
  public String uri() {
    String host = settings.address().getHostAddress();
    return "http://%s:%s"
        .formatted(host.contains(":") ? "[" + host + "]" : host, server.getAddress().getPort());
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
    try (engine) {
      threads.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void checkOpen() {
    if (threads.isShutdown()) {
      throw ErrorCode.CANCELLED.error("The server is stopping.");
    }
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = answer(exchange);
      Headers headers = exchange.getResponseHeaders();
      reply.headers().forEach(headers::set);
      if (reply.status() == 401) {
        headers.set("WWW-Authenticate", BEARER.strip());
      }
      headers.set("Content-Type", "application/json");
      headers.set("X-Content-Type-Options", "nosniff");
      byte[] body =
          exchange.getRequestMethod().equals("HEAD") ? new byte[0] : reply.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Reply answer(HttpExchange exchange) {
    try {
      authorize(exchange.getRequestHeaders());
      return routes.answer(Request.of(exchange));
    } catch (RuntimeException e) {
      Reply reply = RestError.of(e).reply();
      if (reply.status() >= 500) {
        onFailure.accept(e);
      }
      return reply;
    }
  }

  private void authorize(Headers headers) {
    String token = settings.token();
    if (token == null) {
      // A web page can point a name of its own at this machine, and its requests carry that name.
      if (!LOOPBACK_HOST
          .matcher(requireNonNullElse(headers.getFirst("Host"), "localhost"))
          .matches()) {
        throw RestError.forbidden(
            "Without a token, this catalog answers only as localhost or 127.0.0.1.");
      }
      return;
    }
    String given = requireNonNullElse(headers.getFirst("Authorization"), "");
    if (!given.regionMatches(true, 0, BEARER, 0, BEARER.length())
        || !MessageDigest.isEqual(
            given.substring(BEARER.length()).getBytes(UTF_8), token.getBytes(UTF_8))) {
      throw new RestError(401, "NotAuthorizedException", "This catalog needs its bearer token.");
    }
  }
}
