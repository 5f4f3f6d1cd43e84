package jbind.hours;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import jbind.testing.Manual;
import org.junit.jupiter.api.Test;

class DuckDbQueryTest {
  @Test
  void theManualsQueryAgreesWithTheReport() throws IOException, SQLException {
    HoursByUse total = JobLines.read(JobLines.VERSION_1).total(Resource.CORE);
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    offline.setProperty("autoload_known_extensions", "false");
    List<String> causes = new ArrayList<>();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:", offline);
        Statement statement = duckDb.createStatement()) {
      String folder = JobLines.VERSION_1.toString().replace("'", "''");
      statement.execute("SET file_search_path = '" + folder + "'");
      try (ResultSet rows =
          statement.executeQuery(Manual.blocks("site-report.md", "With DuckDB", "sql"))) {
        while (rows.next()) {
          causes.add(rows.getString("cause"));
          assertEquals(
              total.lostTo(rows.getString("cause")), rows.getDouble("lost_core_hours"), 1e-6);
        }
      }
    }
    assertEquals(total.causes(), causes);
  }
}
