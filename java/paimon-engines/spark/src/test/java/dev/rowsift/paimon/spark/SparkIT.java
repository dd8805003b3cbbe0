package dev.rowsift.paimon.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.SparkException;
import org.apache.spark.launcher.JavaModuleOptions;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark SQL with an executor in a JVM of its own, on the loopback interface. */
class SparkIT {
  private static final String ANSWER = "answer\t";
  private static final String STATUS =
      "SELECT reflect('dev.rowsift.paimon.RowsiftPaimon', 'status') FROM range(1)";

  private static final String[] TABLES = {
    "CREATE TABLE t (id BIGINT, score INT, amount DECIMAL(24, 3), note STRING, at TIMESTAMP,"
        + " tags ARRAY<INT>, p STRUCT<x: INT, y: STRING>, m MAP<STRING, INT>, v VARIANT)"
        + " TBLPROPERTIES ('row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true')",
    "INSERT INTO t SELECT id, pmod(hash(id), 1000), id / 7, IF(id % 9 = 0, NULL, 'note ' || id),"
        + " timestamp_micros(id * 987654321), array(id % 3, id % 5),"
        + " IF(id % 4 = 0, NULL, named_struct('x', id % 11, 'y', 'y' || id)),"
        + " map('k', id % 13, 'l', 1), parse_json('{\"age\": ' || id % 90 || '}') FROM range(60000)",
    "CALL sys.create_global_index(table => 'default.t', index_column => 'score', index_type => 'btree')",
    "CREATE TABLE shredded (id BIGINT, m MAP<STRING, INT>)"
        + " TBLPROPERTIES ('fields.m.map.storage-layout' = 'shared-shredding')",
    "INSERT INTO shredded SELECT id, m FROM t",
    "CREATE TABLE keyed (id BIGINT, note STRING) TBLPROPERTIES ('primary-key' = 'id',"
        + " 'bucket' = '1', 'deletion-vectors.enabled' = 'true')",
    "INSERT INTO keyed SELECT id, note FROM t",
    "UPDATE keyed SET note = 'changed' WHERE id % 20 = 3",
    "DELETE FROM keyed WHERE id % 50 = 7"
  };

  private static final String[] NATIVE_QUERIES = {
    "SELECT * FROM t",
    "SELECT *, _ROW_ID FROM t WHERE score < 10",
    "SELECT note, p.y FROM t WHERE score = 500",
    "SELECT tags, amount FROM t WHERE id BETWEEN 41000 AND 41010",
    "SELECT * FROM keyed"
  };

  private static final String[] EXTRACTIONS = {
    "SELECT id, variant_get(v, '$.age', 'int') FROM t WHERE score < 100",
    "SELECT id, m['k'] FROM t",
    "SELECT id, m['k'] FROM shredded"
  };

  /** The driver. Arguments: the warehouse, and the executor's first jar if there is one. */
  public static void main(String[] arguments) {
    boolean withJar = arguments.length > 1;
    SparkSession spark =
        SparkSession.builder()
            .master("local-cluster[1,2,1024]")
            .config("spark.ui.enabled", false)
            .config("spark.executor.extraJavaOptions", Jvm.QUICK_START)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.warehouse.dir", arguments[0] + "/spark")
            .config("spark.executor.extraClassPath", withJar ? arguments[1] : "")
            .config(
                "spark.sql.extensions",
                "org.apache.paimon.spark.extensions.PaimonSparkSessionExtensions")
            .config("spark.sql.catalog.paimon", "org.apache.paimon.spark.SparkCatalog")
            .config("spark.sql.catalog.paimon.warehouse", arguments[0])
            .config("spark.sql.defaultCatalog", "paimon")
            .getOrCreate();
    try {
      if (withJar) {
        spark.sql("SET spark.paimon.rowsift.mode=required");
      } else {
        Arrays.stream(TABLES).forEach(spark::sql);
      }
      Arrays.stream(NATIVE_QUERIES).forEach(query -> answer(spark, query));
      spark.sql("SET spark.paimon.rowsift.mode=on");
      Arrays.stream(EXTRACTIONS).forEach(query -> answer(spark, query));
      if (withJar) {
        spark.sql("SET `spark.paimon.rowsift.memory-limit`=1kb");
        spark.sql("SET `spark.paimon.scan.ignore-corrupt-files`=true");
        String failure =
            assertThrows(SparkException.class, () -> answer(spark, NATIVE_QUERIES[0])).getMessage();
        assertTrue(failure.contains("RowsiftReadError"), failure);
        // An executor that the failure had ended would have lost its counters.
        System.out.println("executor: " + spark.sql(STATUS).first().getString(0));
        System.out.println("driver: " + RowsiftPaimon.status());
      }
    } finally {
      spark.stop();
    }
  }

  private static void answer(SparkSession spark, String query) {
    List<String> rows =
        spark.sql(query).collectAsList().stream()
            .map(Row::toString)
            .sorted()
            .collect(Collectors.toList());
    assertFalse(rows.isEmpty(), query);
    System.out.println(ANSWER + query + ": " + rows.size() + " rows, hash " + rows.hashCode());
  }

  @Test
  void sameResultsWithAndWithoutTheJar(@TempDir Path warehouse) throws Exception {
    Path jar = Jvm.home(RowsiftPaimon.class);
    install(Paths.get(System.getenv("SPARK_HOME")), jar);
    String[] flags = JavaModuleOptions.defaultModuleOptionArray();
    List<String> stock =
        new Jvm()
            .flags(flags)
            .flags(Jvm.QUICK_START)
            .without(jar)
            .run(0, SparkIT.class, "" + warehouse);
    List<String> ours =
        new Jvm()
            .flags(flags)
            .flags(Jvm.QUICK_START)
            .without(jar)
            .first(jar)
            .run(0, SparkIT.class, "" + warehouse, "" + jar);
    assertEquals(NATIVE_QUERIES.length + EXTRACTIONS.length, lines(stock, ANSWER).size());
    assertEquals(lines(stock, ANSWER), lines(ours, ANSWER));
    String executor = lines(ours, "executor: ").get(0);
    assertTrue(executor.matches(".*is active.* [1-9]\\d* native reads.*EXTRACTION.*"), executor);
    String driver = lines(ours, "driver: ").get(0);
    assertTrue(driver.contains(" 0 native reads"), driver);
    lines(ours, ANSWER).forEach(System.out::println);
    System.out.println(executor);
  }

  /** Gives executors a Spark installation that has Paimon and lacks our jar. */
  private static void install(Path home, Path without) throws IOException {
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (File old : jars.toFile().listFiles()) {
      Files.delete(old.toPath());
    }
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      Path jar = Paths.get(entry);
      if (entry.endsWith(".jar") && !Files.isSameFile(jar, without)) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
  }

  private static List<String> lines(List<String> output, String prefix) {
    return output.stream().filter(line -> line.startsWith(prefix)).collect(Collectors.toList());
  }
}
