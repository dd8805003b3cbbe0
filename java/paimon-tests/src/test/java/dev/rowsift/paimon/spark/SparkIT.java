package dev.rowsift.paimon.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.Routes;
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
import org.apache.paimon.CoreOptions;
import org.apache.spark.SparkException;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark SQL with an executor in a JVM of its own, on the loopback interface. */
class SparkIT {
  private static final String ANSWER = "answer\t";
  private static final String CLASS_PATH = "spark.executor.extraClassPath";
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
    "CREATE TABLE groups (id BIGINT, kind INT, tags ARRAY<INT>, note STRING) TBLPROPERTIES"
        + " ('row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true',"
        + " 'deletion-vectors.enabled' = 'true')",
    "INSERT INTO groups SELECT id, id % 10, array(id % 3, 3 + id % 5), 'first' FROM range(0, 60000, 1, 2)",
    "MERGE INTO groups g USING t ON g.id = t.id WHEN MATCHED THEN UPDATE SET g.note = t.note",
    "CALL sys.create_global_index(table => 'default.groups', index_column => 'id', index_type => 'btree')",
    "CALL sys.create_global_index(table => 'default.groups', index_column => 'kind', index_type => 'bitmap')",
    "CALL sys.create_tag(table => 'default.groups', tag => 'whole')",
    "DELETE FROM groups WHERE id % 50 = 7",
    "CREATE TABLE shredded (id BIGINT, m MAP<STRING, INT>)"
        + " TBLPROPERTIES ('fields.m.map.storage-layout' = 'shared-shredding')",
    "INSERT INTO shredded SELECT id, m FROM t",
    "CREATE TABLE keyed (id BIGINT, note STRING) TBLPROPERTIES ('primary-key' = 'id',"
        + " 'bucket' = '1', 'deletion-vectors.enabled' = 'true')",
    "INSERT INTO keyed SELECT id, note FROM t",
    "UPDATE keyed SET note = 'changed' WHERE id % 20 = 3",
    "DELETE FROM keyed WHERE id % 50 = 7",
    // These rewrite whole files, whose other rows a pushed filter must not drop.
    "CREATE TABLE rewritten (id BIGINT, score INT, note STRING)",
    "INSERT INTO rewritten SELECT id, score, note FROM t",
    "UPDATE rewritten SET note = 'changed' WHERE score < 30",
    "DELETE FROM rewritten WHERE score = 500"
  };

  private static final String[] NATIVE_QUERIES = {
    "SELECT * FROM t",
    "SELECT *, _ROW_ID FROM t WHERE score < 10",
    "SELECT note, p.y FROM t WHERE score = 500",
    "SELECT tags, amount FROM t WHERE id BETWEEN 41000 AND 41010",
    "SELECT * FROM groups WHERE kind = 7 OR id < 900",
    "SELECT id, note FROM groups VERSION AS OF 'whole' WHERE kind IN (3, 7) AND id > 59000",
    "SELECT rowkind, id FROM `keyed$audit_log`",
    "SELECT id, __paimon_row_index >= 0 FROM keyed WHERE id < 5000",
    "SELECT * FROM keyed",
    "SELECT * FROM keyed WHERE note = 'changed'",
    "SELECT * FROM rewritten",
    "SELECT id FROM rewritten WHERE score BETWEEN 20 AND 40 AND note LIKE 'note 1%'"
  };

  private static final String[] EXTRACTIONS = {
    "SELECT id, variant_get(v, '$.age', 'int') FROM t WHERE score < 100",
    "SELECT id, m['k'] FROM t",
    "SELECT id, m['k'] FROM shredded"
  };

  @TempDir static Path directory;
  private static Path jar;
  private static List<String> stock;

  /**
   * The driver. Arguments: the warehouse, whose tables are made if it is new; the metastore; and
   * unless Paimon is to read alone, the option that gives executors our jar, and its value.
   */
  public static void main(String[] arguments) {
    boolean isNew = !new File(arguments[0]).exists();
    boolean withJar = arguments.length > 2;
    SparkSession.Builder builder =
        Sessions.builder("local-cluster[1,2,1024]", arguments[0], arguments[1])
            .config("spark.executor.extraJavaOptions", Jvm.QUICK_START);
    SparkSession spark =
        (withJar ? builder.config(arguments[2], arguments[3]) : builder).getOrCreate();
    try {
      spark.sql("SET `spark.paimon.rowsift.push-filters`=always");
      spark.sql("SET `spark.paimon.rowsift.cache-size`=32mb");
      if (isNew) {
        Arrays.stream(TABLES).forEach(spark::sql);
      }
      spark.sql("SET spark.paimon.rowsift.mode=required");
      answer(spark, NATIVE_QUERIES);
      spark.sql("SET `spark.paimon.rowsift.push-filters`=executed");
      spark.sql("SET `spark.paimon.rowsift.cache-size`=0");
      answer(spark, NATIVE_QUERIES);
      spark.sql("SET spark.paimon.rowsift.mode=on");
      answer(spark, EXTRACTIONS);
      spark.sql("SET `spark.paimon.rowsift.memory-limit`=1kb");
      spark.sql("SET `spark.paimon.scan.ignore-corrupt-files`=true");
      answer(spark, NATIVE_QUERIES);
      if (withJar) {
        spark.sql("SET spark.paimon.rowsift.mode=required");
        String failure =
            assertThrows(SparkException.class, () -> answer(spark, NATIVE_QUERIES[0])).getMessage();
        assertTrue(failure.contains("RowsiftReadError"), failure);
        // An executor that the failure had ended would have lost its counters.
        System.out.println("executor: " + spark.sql(STATUS).first().getString(0));
        spark.sql("SET spark.paimon.rowsift.mode=off");
        System.out.println("switched off: " + spark.sql(STATUS).first().getString(0));
        System.out.println(
            "driver: "
                + RowsiftPaimon.nativeReads()
                + " native reads, "
                + Routes.directPlans()
                + " direct plans");
      }
    } finally {
      spark.stop();
    }
  }

  private static void answer(SparkSession spark, String... queries) {
    for (String query : queries) {
      System.out.println(ANSWER + query + ": " + Sessions.answer(spark, query));
    }
  }

  @BeforeAll
  static void runStock() throws Exception {
    jar = Jvm.home(RowsiftPaimon.class);
    install(Paths.get(System.getenv("SPARK_HOME")), jar);
    stock = lines(driver().run(0, SparkIT.class, directory + "/stock", "filesystem"), ANSWER);
    assertEquals(3 * NATIVE_QUERIES.length + EXTRACTIONS.length, stock.size());
  }

  @Test
  void dropInJarComesFirst() throws Exception {
    check(driver().first(jar), "stock", "filesystem", CLASS_PATH, "" + jar);
  }

  /** Executors load it below Paimon. */
  @Test
  void switchWithTheJarFirstAndSentByTheDriver() throws Exception {
    check(driver().first(jar), "stock", "rowsift", "spark.jars", "" + jar);
  }

  /** Every statement goes through the wrapping catalog, those that make the tables too. */
  @Test
  void switchWithTheJarLast() throws Exception {
    String paimon = Jvm.home(CoreOptions.class) + File.pathSeparator;
    check(driver().last(jar), "own", "rowsift", CLASS_PATH, paimon + jar);
  }

  private static Jvm driver() throws IOException {
    return Sessions.jvm().flags(Jvm.QUICK_START).without(jar);
  }

  private static void check(
      Jvm driver, String warehouse, String metastore, String option, String jars) throws Exception {
    List<String> ours =
        driver.run(0, SparkIT.class, directory + "/" + warehouse, metastore, option, jars);
    assertEquals(stock, lines(ours, ANSWER));
    String executor = lines(ours, "executor: ").get(0);
    assertTrue(
        executor.matches(".*is active.* [1-9]\\d* native reads.*EXTRACTION.*LIMIT.*"), executor);
    String off = lines(ours, "switched off: ").get(0);
    assertTrue(off.contains("is not active") && off.contains("off"), off);
    String plans = metastore.equals("rowsift") ? "[1-9]\\d*" : "0";
    String counts = lines(ours, "driver: ").get(0);
    assertTrue(counts.matches("driver: 0 native reads, " + plans + " direct plans"), counts);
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
