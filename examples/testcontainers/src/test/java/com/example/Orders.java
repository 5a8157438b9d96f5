package com.example;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The tests' database. */
final class Orders {
  static PostgreSQLContainer database() {
    return new PostgreSQLContainer("postgres:15").withDatabaseName("shop");
  }

  static List<String> in(PostgreSQLContainer database) throws SQLException {
    List<String> items = new ArrayList<>();
    try (Connection db = database.createConnection("");
        ResultSet rows = db.createStatement().executeQuery("SELECT item FROM orders ORDER BY item")) {
      while (rows.next()) {
        items.add(rows.getString(1));
      }
    }
    return items;
  }
}
