package dev.rowsift.paimon.spark;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.rowsift.paimon.fixtures.Jvm;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark with a Paimon catalog, on the loopback interface. */
final class Sessions {
  private Sessions() {}

  /** A driver's JVM. */
  static Jvm jvm() {
    return new Jvm().flags(JavaModuleOptions.defaultModuleOptionArray());
  }

  static SparkSession.Builder builder(String master, String warehouse, String metastore) {
    return SparkSession.builder()
        .master(master)
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "localhost")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.warehouse.dir", warehouse + "/spark")
        .config(
            "spark.sql.extensions",
            "org.apache.paimon.spark.extensions.PaimonSparkSessionExtensions")
        .config("spark.sql.catalog.paimon", "org.apache.paimon.spark.SparkCatalog")
        .config("spark.sql.catalog.paimon.warehouse", warehouse)
        .config("spark.sql.catalog.paimon.metastore", metastore)
        .config("spark.sql.defaultCatalog", "paimon");
  }

  /** Runs a query that has rows, and returns their number and a hash that ignores their order. */
  static String answer(SparkSession spark, String query) {
    List<String> rows =
        spark.sql(query).collectAsList().stream()
            .map(Row::toString)
            .sorted()
            .collect(Collectors.toList());
    assertFalse(rows.isEmpty(), query);
    return rows.size() + " rows, hash " + rows.hashCode();
  }
}
