package dev.rowsift.paimon.flink;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Jvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flink SQL in a mini cluster, on the loopback interface. */
class FlinkIT {
  private static final String ANSWER = "answer\t";
  private static final int ROWS = 50_000;

  private static final String[] TABLES = {
    "CREATE TEMPORARY TABLE numbers (id INT) WITH ('connector' = 'datagen',"
        + " 'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '"
        + ROWS
        + "',"
        + " 'rows-per-second' = '1000000', 'number-of-rows' = '"
        + ROWS
        + "')",
    "CREATE TABLE t (id INT, part INT, amount DECIMAL(24, 3), note STRING, placed TIMESTAMP(9),"
        + " tags ARRAY<INT>, p ROW<x INT, y STRING>, m MAP<STRING, INT>) PARTITIONED BY (part)"
        + " WITH ('parquet.page.row.count.limit' = '1000')",
    "INSERT INTO t SELECT id, MOD(id, 2), id / 7.0, IF(MOD(id, 9) = 0, CAST(NULL AS STRING), 'note ' || CAST(id AS STRING)),"
        + " TIMESTAMPADD(DAY, id, TIMESTAMP '1900-01-01 00:00:00.123456789'), ARRAY[id, 3],"
        + " ROW(id, 'y'), MAP['k', id] FROM numbers",
    "CREATE TABLE keyed (id INT PRIMARY KEY NOT ENFORCED, note STRING)"
        + " WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true')",
    "INSERT INTO keyed SELECT id, note FROM t",
    "INSERT INTO keyed SELECT id, 'changed' FROM t WHERE MOD(id, 20) = 3"
  };

  private static final String[] QUERIES = {
    "SELECT * FROM t",
    "SELECT note, p.y, m['k'] FROM t WHERE id BETWEEN 41000 AND 41010",
    "SELECT part, SUM(amount), MAX(placed) FROM t GROUP BY part",
    "SELECT * FROM keyed"
  };

  /** The job. Arguments: the warehouse, "create" or "check", and the metastore. */
  @SuppressWarnings("try")
  public static void main(String[] arguments) throws Exception {
    TableEnvironment flink =
        TableEnvironment.create(
            EnvironmentSettings.newInstance()
                .inBatchMode()
                .withConfiguration(onLoopback())
                .build());
    flink.executeSql(
        "CREATE CATALOG paimon WITH ('type' = 'paimon', 'warehouse' = '"
            + arguments[0]
            + "', 'metastore' = '"
            + arguments[2]
            + "')");
    flink.useCatalog("paimon");
    boolean create = arguments[1].equals("create");
    for (int i = 0; create && i < TABLES.length; i++) {
      flink.executeSql(TABLES[i]).await();
    }
    for (String query : QUERIES) {
      List<String> rows = new ArrayList<>();
      try (CloseableIterator<Row> result = flink.executeSql(query).collect()) {
        result.forEachRemaining(row -> rows.add(row.toString()));
      }
      Collections.sort(rows);
      System.out.println(ANSWER + query + ": " + rows.size() + " rows, hash " + rows.hashCode());
    }
    if (!create) {
      System.out.println(RowsiftPaimon.status());
    }
    // Flink leaves threads behind.
    System.exit(0);
  }

  static Configuration onLoopback() {
    Configuration configuration = new Configuration();
    configuration.setString("parallelism.default", "2");
    for (String key :
        new String[] {
          "jobmanager.bind-host",
          "jobmanager.rpc.address",
          "rest.address",
          "rest.bind-address",
          "taskmanager.bind-host",
          "taskmanager.host"
        }) {
      configuration.setString(key, "127.0.0.1");
    }
    return configuration;
  }

  @Test
  void sameResultsWithAndWithoutTheJar(@TempDir Path warehouse) throws Exception {
    Path jar = Jvm.home(RowsiftPaimon.class);
    List<String> stock =
        jvm().without(jar).run(0, FlinkIT.class, "" + warehouse, "create", "filesystem");
    stock.removeIf(line -> !line.startsWith(ANSWER));
    assertTrue(stock.get(0).contains(ROWS + " rows"), stock.get(0));
    check(
        stock,
        jvm().without(jar).first(jar).run(0, FlinkIT.class, "" + warehouse, "check", "filesystem"));
    check(
        stock,
        jvm().without(jar).last(jar).run(0, FlinkIT.class, "" + warehouse, "check", "rowsift"));
  }

  private static void check(List<String> stock, List<String> ours) {
    ours.removeIf(line -> !line.startsWith(ANSWER) && !line.startsWith("rowsift is"));
    assertEquals(stock, ours.subList(0, QUERIES.length));
    String status = ours.get(QUERIES.length);
    assertTrue(status.matches(".*is active.* [1-9]\\d* native reads.*fallbacks \\{\\}.*"), status);
  }

  static Jvm jvm() {
    return new Jvm()
        .flags(
            Jvm.QUICK_START,
            "-Drowsift.mode=required",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED");
  }
}
