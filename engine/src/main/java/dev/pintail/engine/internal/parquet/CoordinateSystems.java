package dev.pintail.engine.internal.parquet;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.pintail.model.Names;
import java.util.Set;

/** The coordinate systems that Parquet and GeoParquet files give their geometries. */
public final class CoordinateSystems {
  /** Both formats put the longitude first, whatever order of axes a system defines. */
  private static final Set<String> WGS_84 = Set.of("ogc:crs84", "epsg:4326", "srid:4326");

  private CoordinateSystems() {}

  /** Whether it is the system that a Parquet geometry has if it names none, as a lake's do. */
  public static boolean isLongitudeAndLatitude(String name) {
    return WGS_84.contains(Names.fold(name));
  }

  /** Such as EPSG:3857, from that or from a definition in PROJJSON. */
  public static String nameOf(String definition) {
    try {
      if (definition.stripLeading().startsWith("{")
          && JsonParser.parseString(definition).getAsJsonObject().get("id") instanceof JsonObject id
          && id.get("authority") instanceof JsonPrimitive authority
          && id.get("code") instanceof JsonPrimitive code) {
        return authority.getAsString() + ":" + code.getAsString();
      }
      return definition;
    } catch (JsonParseException notProjJson) {
      return definition;
    }
  }
}
