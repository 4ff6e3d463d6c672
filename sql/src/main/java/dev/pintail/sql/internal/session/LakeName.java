package dev.pintail.sql.internal.session;

import dev.pintail.model.TableName;

/** The name of an object in an attached lake, which need not exist. */
public record LakeName(Attachment attachment, TableName name) {
  public Place place() {
    return new Place(attachment.name(), name.schema());
  }

  @Override
  public String toString() {
    return attachment.name() + "." + name;
  }
}
