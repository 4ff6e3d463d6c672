package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.lakeUrl;
import static dev.pintail.jdbc.internal.Jdbc.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetaDataTest extends OnLake {
  private DatabaseMetaData metaData;

  @BeforeEach
  void describe() throws SQLException {
    metaData = connection.getMetaData();
  }

  @Test
  void listsTheObjectsOfALake() throws SQLException {
    statement.execute(
        "CREATE SCHEMA sales; CREATE TABLE sales.a_b (x INT); CREATE TABLE sales.axb (x INT);"
            + " CREATE VIEW sales.v AS FROM t; COMMENT ON TABLE sales.a_b IS 'orders'");
    assertThat(rows(metaData.getCatalogs())).containsExactly("lake", "memory");
    assertThat(rows(metaData.getSchemas("lake", null))).containsExactly("main|lake", "sales|lake");
    assertThat(
            rows(
                metaData.getTables(null, null, "%", null),
                "TABLE_CAT",
                "TABLE_SCHEM",
                "TABLE_NAME",
                "TABLE_TYPE",
                "REMARKS"))
        .containsExactly(
            "lake|main|t|TABLE|null",
            "lake|sales|a_b|TABLE|orders",
            "lake|sales|axb|TABLE|null",
            "lake|sales|v|VIEW|null");
    assertThat(tables("a_b", null)).containsExactly("a_b", "axb");
    assertThat(tables("a" + metaData.getSearchStringEscape() + "_b", null)).containsExactly("a_b");
    assertThat(tables("' OR ''='", null)).isEmpty();
    assertThat(tables(null, new String[] {"VIEW"})).containsExactly("v");
    assertThat(rows(metaData.getColumns("lake", "sales", "v", null), "COLUMN_NAME"))
        .containsExactly("id", "name");
  }

  @Test
  void describesColumns() throws SQLException {
    statement.execute(
        "CREATE TABLE c (id BIGINT NOT NULL, price DECIMAL(9,2), n INT DEFAULT 5, tags"
            + " DECIMAL(4,1)[], seen TIMESTAMPTZ); COMMENT ON COLUMN c.price IS 'net'");
    assertThat(
            rows(
                metaData.getColumns("lake", "main", "c", "%"),
                "ORDINAL_POSITION",
                "COLUMN_NAME",
                "DATA_TYPE",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "DECIMAL_DIGITS",
                "NULLABLE",
                "IS_NULLABLE",
                "REMARKS"))
        .containsExactly(
            "1|id|-5|BIGINT|19|0|0|NO|null",
            "2|price|3|DECIMAL(9,2)|9|2|1|YES|net",
            "3|n|4|INTEGER|10|0|1|YES|null",
            "4|tags|2003|DECIMAL(4,1)[]|null|0|1|YES|null",
            "5|seen|2014|TIMESTAMP WITH TIME ZONE|29|6|1|YES|null");
    assertThat(rows(metaData.getColumns(null, null, "c", "n"), "COLUMN_DEF"))
        .singleElement()
        .asString()
        .contains("5");
  }

  @Test
  void listsWhatTheOpenTransactionHasMade() throws SQLException {
    connection.setAutoCommit(false);
    statement.execute("CREATE TABLE draft (a INT)");
    assertThat(tables("draft", null)).containsExactly("draft");
    connection.rollback();
    assertThat(tables("draft", null)).isEmpty();
  }

  @Test
  void listsTypesAndFunctions() throws SQLException {
    assertThat(
            rows(
                metaData.getTypeInfo(),
                "TYPE_NAME",
                "DATA_TYPE",
                "UNSIGNED_ATTRIBUTE",
                "LITERAL_SUFFIX"))
        .startsWith("TINYINT|-6|false|null")
        .containsSequence("INTEGER|4|false|null", "USMALLINT|4|true|null")
        .contains("VARCHAR|12|false|'");
    assertThat(
            rows(
                metaData.getFunctions(null, null, "read\\_parque_"),
                "FUNCTION_NAME",
                "FUNCTION_TYPE"))
        .containsExactly("read_parquet|2");
  }

  @Test
  void keysAndIndexesAreEmptyWithTheStandardColumns() throws SQLException {
    ResultSet keys = metaData.getImportedKeys("lake", "main", "t");
    assertThat(keys.findColumn("DEFERRABILITY")).isEqualTo(14);
    assertThat(keys.next()).isFalse();
    assertThat(metaData.getIndexInfo(null, null, "t", false, true).findColumn("FILTER_CONDITION"))
        .isEqualTo(13);
    assertThat(metaData.getColumns(null, null, "t", null).findColumn("IS_GENERATEDCOLUMN"))
        .isEqualTo(24);
  }

  @Test
  void namesItself() throws SQLException {
    assertThat(metaData.getDatabaseProductName()).isEqualTo("Pintail");
    assertThat(metaData.getURL()).isEqualTo(lakeUrl(directory));
    assertThat(metaData.getConnection()).isSameAs(connection);
  }

  /** Tools call these wholesale when they connect. */
  @Test
  void everyQuestionHasAnAnswer() throws ReflectiveOperationException {
    for (Method question : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Arrays.stream(question.getParameterTypes())
              .map(
                  type ->
                      type == int.class
                          ? (Object) 0
                          : type == boolean.class ? (Object) false : null)
              .toArray();
      assertThat(question.invoke(metaData, arguments)).as(question.getName()).isNotNull();
    }
  }

  private List<String> tables(String pattern, String[] kinds) throws SQLException {
    return rows(metaData.getTables("lake", "%", pattern, kinds), "TABLE_NAME");
  }
}
