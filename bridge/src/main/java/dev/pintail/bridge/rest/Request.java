package dev.pintail.bridge.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An HTTP request, decoded as Iceberg's clients encode one. */
record Request(
    String method, List<String> path, Map<String, String> query, @Nullable String knownTag) {

  static Request of(HttpExchange exchange) {
    URI uri = exchange.getRequestURI();
    Map<String, String> query = new HashMap<>();
    for (String pair : requireNonNullElse(uri.getRawQuery(), "").split("&", -1)) {
      String[] sides = pair.split("=", 2);
      query.put(decode(sides[0]), sides.length == 2 ? decode(sides[1]) : "");
    }
    return new Request(
        exchange.getRequestMethod(),
        Arrays.stream(uri.getRawPath().split("/", -1))
            .filter(part -> !part.isEmpty())
            .map(Request::decode)
            .toList(),
        query,
        exchange.getRequestHeaders().getFirst("If-None-Match"));
  }

  Optional<String> parameter(String name) {
    return Optional.ofNullable(query.get(name));
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, UTF_8);
  }
}
