package dev.pintail.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.pintail.model.Type;
import dev.pintail.sql.internal.syntax.Parameter;
import java.lang.reflect.Method;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** {@link ParameterMetaData}. A parameter has the type of its value, and none before it is set. */
final class ParameterDescriptions extends Facade<ParameterMetaData> {
  private final @Nullable Parameter[] parameters;

  ParameterDescriptions(@Nullable Parameter[] parameters) {
    super(ParameterMetaData.class);
    this.parameters = parameters;
  }

  public int getParameterCount() {
    return parameters.length;
  }

  /** Every other method asks about one parameter. */
  @Override
  @Nullable Object otherwise(Method method, @Nullable Object[] arguments) throws SQLException {
    int index = (Integer) requireNonNull(arguments[0]);
    if (index < 1 || index > parameters.length) {
      throw SqlErrors.noSuchIndex("parameter", index, parameters.length);
    }
    Parameter bound = parameters[index - 1];
    Type type = bound == null || bound.value() == null ? null : bound.type();
    String name = type == null ? "UNKNOWN" : type.sql();
    JdbcType jdbc = JdbcType.of(name);
    return switch (method.getName()) {
      case "getParameterTypeName" -> name;
      case "getParameterType" -> jdbc.code();
      case "getParameterClassName" -> jdbc.javaClass().getName();
      case "getPrecision" -> type != null && type.precision() > 0 ? type.precision() : jdbc.size();
      case "getScale" -> type == null ? 0 : type.scale();
      case "isSigned" -> jdbc.isSigned();
      case "isNullable" -> ParameterMetaData.parameterNullableUnknown;
      case "getParameterMode" -> ParameterMetaData.parameterModeIn;
      default -> super.otherwise(method, arguments);
    };
  }
}
