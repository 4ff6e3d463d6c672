import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One Pintail session. Each input line is SQL as a JSON string, and gets one line of JSON back. */
public final class SqlPipe {
  public static void main(String[] args) throws IOException, SQLException {
    Gson json = new Gson();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    try (Connection connection = DriverManager.getConnection("jdbc:pintail:")) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        out.println(json.toJson(answer(connection, json.fromJson(line, String.class))));
      }
    }
  }

  private static Map<String, Object> answer(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      return Map.of("rows", statement.execute(sql) ? rows(statement.getResultSet()) : List.of());
    } catch (SQLException e) {
      return Map.of("error", e.getMessage(), "state", e.getSQLState());
    }
  }

  private static List<String[]> rows(ResultSet result) throws SQLException {
    List<String[]> rows = new ArrayList<>();
    while (result.next()) {
      String[] row = new String[result.getMetaData().getColumnCount()];
      for (int i = 0; i < row.length; i++) {
        row[i] = result.getString(i + 1);
      }
      rows.add(row);
    }
    return rows;
  }
}
