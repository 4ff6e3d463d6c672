package dev.pintail.sql.internal.session;

import dev.pintail.model.Definitions;
import dev.pintail.model.Macro;
import dev.pintail.model.TableName;
import java.util.Optional;

/** The name of an object in an attached lake, which need not exist. */
public record LakeName(Attachment attachment, TableName name) {
  public Place place() {
    return new Place(attachment.name(), name.schema());
  }

  @Override
  public String toString() {
    return attachment.name() + "." + name;
  }

  public Optional<Macro> macroIn(Definitions definitions, boolean returnsTable) {
    return definitions
        .findSchema(name.schema())
        .flatMap(schema -> definitions.findMacro(schema.id(), name.name(), returnsTable));
  }
}
