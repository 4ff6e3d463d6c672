package dev.pintail.model.file;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/**
 * The box around some geometries, and which kinds they are.
 *
 * @param box by names such as {@code xmin}; axes that no geometry has are missing
 */
public record GeometryBounds(Map<String, Double> box, Set<String> types) {
  public static final List<String> EDGES =
      List.of("xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "mmin", "mmax");

  public static Optional<GeometryBounds> parse(String json) {
    try {
      JsonObject root = JsonParser.parseString(json).getAsJsonObject();
      if (!root.has("bbox") || !root.has("types")) {
        return Optional.empty();
      }
      Map<String, Double> box = new HashMap<>();
      root.getAsJsonObject("bbox").entrySet().stream()
          .filter(edge -> !edge.getValue().isJsonNull())
          .forEach(edge -> box.put(edge.getKey(), edge.getValue().getAsDouble()));
      Set<String> types = new HashSet<>();
      root.getAsJsonArray("types").forEach(type -> types.add(type.getAsString()));
      return Optional.of(new GeometryBounds(box, types));
    } catch (JsonParseException | IllegalStateException | NumberFormatException e) {
      return Optional.empty();
    }
  }

  public GeometryBounds union(GeometryBounds other) {
    Map<String, Double> widest = new HashMap<>(box);
    other.box.forEach(
        (edge, value) -> widest.merge(edge, value, edge.endsWith("min") ? Math::min : Math::max));
    Set<String> all = new HashSet<>(types);
    all.addAll(other.types);
    return new GeometryBounds(widest, all);
  }

  /** The form of the {@code extra_stats} column. */
  public String format() {
    StringJoiner edges = new StringJoiner(", ");
    EDGES.forEach(edge -> edges.add("\"" + edge + "\": " + formatEdge(edge)));
    StringJoiner kinds = new StringJoiner(", ");
    types.stream().sorted().forEach(type -> kinds.add(new JsonPrimitive(type).toString()));
    return "{\"bbox\": {%s}, \"types\": [%s]}".formatted(edges, kinds);
  }

  private String formatEdge(String edge) {
    Double value = box.get(edge);
    if (value == null || !Double.isFinite(value)) {
      return "null";
    }
    // Six decimals are stored, so round outwards.
    return BigDecimal.valueOf(value)
        .setScale(6, edge.endsWith("min") ? RoundingMode.FLOOR : RoundingMode.CEILING)
        .toPlainString();
  }
}
