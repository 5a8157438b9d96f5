package com.example;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import software.amazon.awssdk.services.s3.S3Client;

/** Copies orders from S3 into PostgreSQL. It knows nothing of the lab. */
public final class Importer {
  private static final String DATABASE = "jdbc:postgresql://db.corp.test:5432/shop";

  public static void main(String[] arguments) throws SQLException {
    run(System.getenv("DB_USER"), System.getenv("DB_PASSWORD"));
  }

  static void run(String user, String password) throws SQLException {
    // The region and the credentials come from the instance's metadata.
    try (S3Client s3 = S3Client.create();
        Connection db = DriverManager.getConnection(DATABASE, user, password);
        Statement schema = db.createStatement();
        PreparedStatement insert = db.prepareStatement("INSERT INTO orders VALUES (?)")) {
      schema.execute("CREATE TABLE IF NOT EXISTS orders (item text)");
      String orders = s3.getObjectAsBytes(get -> get.bucket("shop").key("orders.txt")).asUtf8String();
      for (String item : orders.lines().toList()) {
        insert.setString(1, item);
        insert.execute();
      }
    }
  }
}
