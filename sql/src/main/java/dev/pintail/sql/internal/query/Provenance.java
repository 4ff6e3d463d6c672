package dev.pintail.sql.internal.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.pintail.engine.query.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Leads from a place in a rewritten query back to the text that it was made from.
 *
 * @param tree the rewritten tree, whose nodes still have their places in the source
 * @param template the tree as DuckDB printed it
 * @param fillings what took the place of each of the template's placeholders
 */
record Provenance(
    String source, JsonObject tree, String template, String sql, List<Filling> fillings) {
  /** A placeholder's place in the template, and that of its query in the SQL. */
  record Filling(int placeholderStart, int placeholderEnd, int start, int end) {}

  /** Takes a part of {@link #sql}. All that stands for a table leads to the table's name. */
  Optional<Span> inSource(Span span, Trees trees) {
    int start = inTemplate(span.start());
    long offset = template.substring(0, start).getBytes(UTF_8).length;
    long length =
        template.substring(start, Math.max(start, inTemplate(span.end()))).getBytes(UTF_8).length;
    Predicate<JsonObject> isThere =
        node ->
            Trees.location(node) == offset
                && (isFilling(span)
                    || Trees.text(node, Trees.LENGTH).equals(String.valueOf(length)));
    List<Span> found = new ArrayList<>();
    trees.parse(template).ifPresent(printed -> collect(printed, tree, isThere, found));
    return found.stream().findFirst();
  }

  /** For an error in a macro's body, DuckDB gives a place in the text that created the macro. */
  List<Span> macroCalls() {
    return Trees.find(tree, node -> Trees.text(node, "function_name").startsWith(Scope.PREFIX))
        .stream()
        .flatMap(call -> Span.of(source, call).stream())
        .toList();
  }

  private boolean isFilling(Span span) {
    return fillings.stream()
        .anyMatch(filling -> filling.start <= span.start() && span.start() < filling.end);
  }

  private int inTemplate(int position) {
    int shift = 0;
    for (Filling filling : fillings) {
      if (position < filling.start) {
        break;
      }
      if (position < filling.end) {
        return filling.placeholderStart;
      }
      shift = filling.end - filling.placeholderEnd;
    }
    return position - shift;
  }

  /** Walks two trees of one shape, inner nodes first. */
  private void collect(
      JsonElement printed,
      @Nullable JsonElement own,
      Predicate<JsonObject> isThere,
      List<Span> found) {
    if (printed instanceof JsonArray left && own instanceof JsonArray right) {
      for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
        collect(left.get(i), right.get(i), isThere, found);
      }
    } else if (printed instanceof JsonObject left && own instanceof JsonObject right) {
      left.asMap().forEach((key, child) -> collect(child, right.get(key), isThere, found));
      if (isThere.test(left)) {
        Span.of(source, right).ifPresent(found::add);
      }
    }
  }
}
