package dev.pintail.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Type;
import dev.pintail.sql.Parameter;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** {@link ParameterMetaData}. A parameter has the type of its value, and none before it is set. */
final class ParameterDescriptions implements PartialParameterMetaData {
  private final @Nullable Parameter[] parameters;

  ParameterDescriptions(@Nullable Parameter[] parameters) {
    this.parameters = parameters;
  }

  @Override
  public int getParameterCount() {
    return parameters.length;
  }

  /** Every other method asks about one parameter. */
  @Override
  public @Nullable Object otherwise(String method, @Nullable Object[] arguments)
      throws SQLException {
    int index = (Integer) requireNonNull(arguments[0]);
    if (index < 1 || index > parameters.length) {
      throw SqlErrors.noSuchIndex("parameter", index, parameters.length);
    }
    Parameter bound = parameters[index - 1];
    Type type = bound == null || bound.value() == null ? null : bound.type();
    String name = type == null ? "UNKNOWN" : type.sql();
    JdbcType jdbc = JdbcType.of(name);
    return switch (method) {
      case "getParameterTypeName" -> name;
      case "getParameterType" -> jdbc.code();
      case "getParameterClassName" -> jdbc.javaClass().getName();
      case "getPrecision" -> type != null && type.precision() > 0 ? type.precision() : jdbc.size();
      case "getScale" -> type == null ? 0 : type.scale();
      case "isSigned" -> jdbc.isSigned();
      case "isNullable" -> ParameterMetaData.parameterNullableUnknown;
      case "getParameterMode" -> ParameterMetaData.parameterModeIn;
      default -> PartialParameterMetaData.super.otherwise(method, arguments);
    };
  }
}
