package dev.pintail.spark.internal.procedure;

import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.spark.internal.read.RowSetScan;
import dev.pintail.spark.internal.types.SparkTypes;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;

/** A procedure whose parameters all default to NULL. */
record LakeProcedure(
    String name, String description, List<Field> fields, Function<Arguments, RowSet> body)
    implements UnboundProcedure {
  /**
   * An object of its own, or Spark may take the call as bound before it has filled in the defaults.
   */
  @Override
  public BoundProcedure bind(StructType given) {
    return new BoundProcedure() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public ProcedureParameter[] parameters() {
        return fields.stream()
            .map(
                field ->
                    ProcedureParameter.in(field.name(), SparkTypes.toSpark(field.type()))
                        .defaultValue("NULL")
                        .build())
            .toArray(ProcedureParameter[]::new);
      }

      @Override
      public boolean isDeterministic() {
        return false;
      }

      @Override
      public Iterator<Scan> call(InternalRow values) {
        RowSet result = body.apply(new Arguments(fields, values));
        return result.fields().isEmpty()
            ? Collections.emptyIterator()
            : List.<Scan>of(new RowSetScan(result)).iterator();
      }
    };
  }
}
