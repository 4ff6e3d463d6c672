package dev.pintail.bridge.internal.rest;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.util.Map;

/** An HTTP response. Its body is JSON, or empty. */
public record Reply(int status, String body, Map<String, String> headers) {
  static final Reply NO_CONTENT = new Reply(204, "", Map.of());

  private static final Gson GSON =
      new GsonBuilder().serializeNulls().disableHtmlEscaping().create();

  static Reply of(int status, Object body) {
    return new Reply(status, GSON.toJson(body), Map.of());
  }

  static String quote(String text) {
    return GSON.toJson(text);
  }
}
