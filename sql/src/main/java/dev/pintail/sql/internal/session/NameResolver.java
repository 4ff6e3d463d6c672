package dev.pintail.sql.internal.session;

import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides which lake object, if any, a name stands for. It follows DuckDB's rules, and leaves all
 * other names to DuckDB.
 */
public final class NameResolver {
  private static final Place TEMPORARY = new Place("temp", Schema.MAIN);

  private final SessionState state;
  private final List<Place> path;
  private final Function<Attachment, Definitions> definitions;
  private final boolean seesTemporary;

  NameResolver(
      SessionState state,
      List<Place> path,
      Function<Attachment, Definitions> definitions,
      boolean seesTemporary) {
    this.state = state;
    this.path = path;
    this.definitions = definitions;
    this.seesTemporary = seesTemporary;
  }

  /** For the names in a stored view or macro, which are looked for beside it first. */
  public NameResolver within(Place place) {
    return place.equals(TEMPORARY)
        ? this
        : new NameResolver(
            state,
            Stream.concat(Stream.of(place, new Place(place.database(), Schema.MAIN)), path.stream())
                .distinct()
                .toList(),
            definitions,
            seesTemporary);
  }

  /** For lakes at another snapshot. */
  public NameResolver seeing(Function<Attachment, Definitions> other) {
    return new NameResolver(state, path, other, seesTemporary);
  }

  /**
   * The same as {@link #places}, after the session's temporary schema if the name can mean that.
   */
  public List<Place> placesWithTemporary(List<String> name) {
    return mayBeTemporary(name)
        ? Stream.concat(Stream.of(TEMPORARY), places(name).stream()).toList()
        : places(name);
  }

  /** The place with its lake's name, if it has one, spelled as it was attached. */
  public Place asAttached(Place place) {
    return inLake(place, "").map(LakeName::place).orElse(place);
  }

  /** Where DuckDB itself has a table or view of this name. */
  public Optional<Place> findInEngine(List<String> name) {
    return placesWithTemporary(name).stream()
        .filter(place -> engineHas(place, last(name)))
        .findFirst();
  }

  /**
   * The places in which a name is looked for, in order. The last part of the name is the object's.
   */
  public List<Place> places(List<String> name) {
    Place current = path.get(0);
    return switch (name.size()) {
      case 1 ->
          path.size() == 1 && current.schema().equals(Schema.MAIN)
              ? path
              : Stream.concat(path.stream(), Stream.of(new Place(current.database(), Schema.MAIN)))
                  .distinct()
                  .toList();
      case 2 -> {
        String qualifier = name.get(0);
        Stream<Place> asSchema = path.stream().map(place -> new Place(place.database(), qualifier));
        Stream<Place> asDatabase =
            Stream.concat(
                path.stream().filter(place -> Names.same(place.database(), qualifier)),
                Stream.of(new Place(qualifier, Schema.MAIN)));
        yield Stream.concat(asSchema, asDatabase).distinct().toList();
      }
      // A nested schema goes by its whole path.
      default ->
          List.of(new Place(name.get(0), String.join(".", name.subList(1, name.size() - 1))));
    };
  }

  public Optional<LakeName> findRelation(List<String> name) {

    List<Place> passed = new ArrayList<>();
    for (Place place : placesWithTemporary(name)) {
      Optional<LakeName> inLake = inLake(place, last(name));
      if (inLake.isEmpty()) {
        passed.add(place);
      } else if (hasRelation(inLake.get())) {
        return passed.stream().anyMatch(earlier -> engineHas(earlier, last(name)))
            ? Optional.empty()
            : inLake;
      }
    }
    return Optional.empty();
  }

  public Optional<LakeName> findMacro(List<String> name, boolean returnsTable) {
    return places(name).stream()
        .flatMap(place -> inLake(place, last(name)).stream())
        .filter(
            found -> {
              Definitions objects = definitions.apply(found.attachment());
              return objects
                  .findSchema(found.name().schema())
                  .flatMap(schema -> objects.findMacro(schema.id(), last(name), returnsTable))
                  .isPresent();
            })
        .findFirst();
  }

  /** The lake and the name, for a name of one of a lake's {@code ducklake_*} tables. */
  public Optional<LakeName> findMetadataTable(List<String> name) {
    for (Place place :
        Names.fold(last(name)).startsWith("ducklake_") ? places(name) : List.<Place>of()) {
      Optional<Attachment> owner =
          state
              .shared
              .metadata(place.database())
              .filter(
                  lake ->
                      Names.same(place.schema(), Schema.MAIN)
                          || Names.same(place.schema(), lake.metadataSchema()));
      if (owner.isPresent()
          && owner.get().lake().metadataTables().names().contains(Names.fold(last(name)))) {
        return Optional.of(
            new LakeName(owner.get(), new TableName(place.schema(), Names.fold(last(name)))));
      }
    }
    return Optional.empty();
  }

  /** Where an object of this name would be created; empty if not in a lake. */
  public Optional<LakeName> forNewObject(List<String> name) {
    return inLake(placeForNewObject(name), last(name));
  }

  public Place placeForNewObject(List<String> name) {
    List<Place> places = places(name);
    if (name.size() != 2) {
      return places.get(0);
    }
    String qualifier = name.get(0);
    Optional<Place> schema =
        places.stream()
            .filter(place -> Names.same(place.schema(), qualifier))
            .filter(
                place ->
                    state
                        .shared
                        .lake(place.database())
                        .flatMap(lake -> definitions.apply(lake).findSchema(qualifier))
                        .isPresent())
            .findFirst();
    boolean isDatabase =
        state.shared.lake(qualifier).isPresent() || state.engineHasDatabase(qualifier);
    if (schema.isPresent() && isDatabase) {
      throw new LakeException(
          ErrorCode.INVALID_STATEMENT,
          "\"%s\" is both a schema and a database. Give the full name, such as %s."
              .formatted(qualifier, schema.get().sql(last(name))));
    }
    return schema.orElseGet(
        () ->
            isDatabase
                ? places.stream()
                    .filter(
                        place ->
                            Names.same(place.database(), qualifier)
                                && (path.contains(place) || place.schema().equals(Schema.MAIN)))
                    .findFirst()
                    .orElseThrow()
                : places.get(0));
  }

  /**
   * The lake and schema that a qualifier such as {@code lake} or {@code lake.schema} stands for.
   */
  public Optional<LakeName> findQualifier(List<String> name) {
    return places(name).stream()
        .flatMap(place -> inLake(place, last(name)).stream())
        .filter(
            found ->
                definitions.apply(found.attachment()).findSchema(found.name().schema()).isPresent())
        .findFirst();
  }

  private boolean mayBeTemporary(List<String> name) {
    return seesTemporary
        && (name.size() == 1 || (name.size() == 2 && Names.same(name.get(0), Schema.MAIN)));
  }

  private boolean engineHas(Place place, String name) {
    return state.shared.lake(place.database()).isEmpty()
        && (state.mayHaveTemporaryObjects || !place.equals(TEMPORARY))
        && state.engineHas(place, name);
  }

  private boolean hasRelation(LakeName name) {
    try {
      return definitions.apply(name.attachment()).findRelation(name.name()).isPresent();
    } catch (LakeException e) {
      // In "other.t AT (...)", the current lake is asked first, and need not have that snapshot.
      if (e.code() == ErrorCode.SNAPSHOT_NOT_FOUND
          && state
              .shared
              .lake(name.name().schema())
              .filter(other -> !other.equals(name.attachment()))
              .isPresent()) {
        return false;
      }
      throw e;
    }
  }

  private Optional<LakeName> inLake(Place place, String object) {
    return state
        .shared
        .lake(place.database())
        .map(lake -> new LakeName(lake, new TableName(place.schema(), object)));
  }

  private static String last(List<String> name) {
    return name.get(name.size() - 1);
  }
}
