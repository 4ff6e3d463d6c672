package dev.pintail.cli.internal.command;

import dev.pintail.model.Schema;
import dev.pintail.model.TableName;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads any parameter of type {@link TableName}. A name with a dot in it needs double quotes. */
final class TableArgument implements ITypeConverter<TableName> {
  static final String DESCRIPTION = "NAME or SCHEMA.NAME.";

  private static final String PART = "\"(?:[^\"]|\"\")++\"|[^.\"]++";
  private static final Pattern NAME = Pattern.compile("(?:(" + PART + ")\\.)?(" + PART + ")");

  @Override
  public TableName convert(String text) {
    Matcher name = NAME.matcher(text);
    if (!name.matches()) {
      throw new TypeConversionException(
          "write NAME or SCHEMA.NAME, with double quotes around a name that has a dot");
    }
    String schema = name.group(1);
    return new TableName(schema == null ? Schema.MAIN : unquote(schema), unquote(name.group(2)));
  }

  private static String unquote(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
  }
}
