package dev.pintail.bridge.internal.source;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.file.ExternalFile.FileField;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a source table, or a field inside one.
 *
 * @param key stays the same through renames, and is not shared with a sibling
 * @param fieldId finds it in a file that has ids; null if only names do
 * @param namesInFiles find it otherwise
 * @param initialDefault the text form of its value in files without it
 */
public record SourceColumn(
    String key,
    String name,
    Type type,
    List<SourceColumn> children,
    @Nullable Long fieldId,
    List<String> namesInFiles,
    boolean required,
    @Nullable String initialDefault,
    @Nullable String comment) {

  public static Type nested(TypeKind kind, List<SourceColumn> children) {
    return new Type(
        kind, 0, 0, children.stream().map(child -> new Field(child.name, child.type)).toList());
  }

  public static LakeException unsupportedType(String column, Object type) {
    return ErrorCode.UNSUPPORTED.error(
        "Column \"%s\" is of type %s, which is not supported in an import.", column, type);
  }

  /** The field that holds this column among some of a file. */
  Optional<FileField> findIn(List<FileField> nodes) {
    boolean byId = fieldId != null && nodes.stream().anyMatch(node -> node.id() != null);
    return nodes.stream()
        .filter(
            node ->
                byId
                    ? Objects.equals(node.id(), fieldId)
                    : namesInFiles.stream().anyMatch(node.name()::equalsIgnoreCase))
        .findFirst();
  }
}
