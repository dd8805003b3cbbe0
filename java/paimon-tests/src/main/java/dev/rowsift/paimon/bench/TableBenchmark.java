package dev.rowsift.paimon.bench;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Times planning and a full read through Paimon's API, in JVMs that alternately lack and have the
 * jar, and checks every answer against the rows that were written.
 *
 * <p>Arguments: a directory for the tables, their number of rows, and the JVMs to run for each
 * side.
 */
public final class TableBenchmark {
  /** Stock comes first. */
  private enum Side {
    STOCK("stock", false, 0),
    SWITCH("the switch", true, 1),
    TWO_THREADS("the switch, 2 threads", true, 2),
    WARM("the switch, warm cache", true, 1, "-Drowsift.cache-size=1gb"),
    UNPUSHED("the switch, no pushdown", true, 1, "-Drowsift.push-filters=never"),
    DROP_IN("drop-in", false, 1);

    final String title;
    final boolean wrapped;
    final int threads;
    final String[] flags;

    Side(String title, boolean wrapped, int threads, String... flags) {
      this.title = title;
      this.wrapped = wrapped;
      this.threads = threads;
      this.flags = flags;
    }
  }

  private TableBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    int rows = Integer.parseInt(arguments[1]);
    Path directory = Paths.get(arguments[0], rows + "-rows").toAbsolutePath();
    Warehouse warehouse = prepare(directory, rows);
    if (!RowsiftPaimon.isActive()) {
      throw new IllegalStateException(RowsiftPaimon.status());
    }
    Map<String, String> expected = new LinkedHashMap<>();
    for (Query query : Query.all(rows)) {
      expected.put(query.name, query.expected(warehouse.table(query.table).rowType()).toString());
    }
    Map<String, Samples> times = new HashMap<>();
    for (int round = Integer.parseInt(arguments[2]); round > 0; round--) {
      for (Side side : Side.values()) {
        for (String line :
            jvm(side.threads)
                .flags(side.flags)
                .run(0, QueryTimer.class, "" + directory, "" + rows, ".*", "" + side.wrapped)) {
          String[] cells = line.split(QueryTimer.SEPARATOR);
          if (!expected.containsKey(cells[0])) {
            System.err.println(line);
          } else if (!cells[2].equals(expected.get(cells[0]))) {
            throw new AssertionError(side.title + ": " + line + ", not " + expected.get(cells[0]));
          } else {
            times
                .computeIfAbsent(cells[0] + side, unused -> new Samples())
                .add(Double.parseDouble(cells[1]));
          }
        }
      }
    }
    print(new ArrayList<>(expected.keySet()), Query.ten(rows).size(), times);
  }

  private static Warehouse prepare(Path directory, int rows) throws Exception {
    Path complete = directory.resolve("five-tables");
    if (!Files.exists(complete)) {
      new Warehouse(directory).delete();
      Warehouse warehouse = new Warehouse(directory);
      System.setProperty("rowsift.mode", "off");
      SampleTables.narrow(warehouse, rows, 2);
      SampleTables.wide(warehouse, rows);
      SampleTables.updated(warehouse, rows);
      SampleTables.repeated(warehouse, rows);
      SampleTables.scattered(warehouse, Query.SMALL_FILES, Query.rowsPerSmallFile(rows));
      System.clearProperty("rowsift.mode");
      Files.createFile(complete);
    }
    return new Warehouse(directory);
  }

  private static Jvm jvm(int threads) throws Exception {
    Jvm jvm = new Jvm().flags("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch");
    return threads == 0
        ? jvm.without(Jvm.home(RowsiftPaimon.class))
        : jvm.flags("-Drowsift.mode=required", "-Drowsift.threads=" + threads);
  }

  private static void print(List<String> names, int headline, Map<String, Samples> times) {
    List<Side> ours = Arrays.asList(Side.values()).subList(1, Side.values().length);
    System.out.print("| query | stock, ms |");
    ours.forEach(side -> System.out.print(" " + side.title + " |"));
    System.out.println("\n|---|--:|" + String.join("", Collections.nCopies(ours.size(), "--:|")));
    double[] logs = new double[ours.size()];
    for (int i = 0; i < names.size(); i++) {
      double stock = times.get(names.get(i) + Side.STOCK).median();
      System.out.printf(Locale.ROOT, "| %s | %.1f |", names.get(i), stock);
      for (int side = 0; side < logs.length; side++) {
        double gain = stock / times.get(names.get(i) + ours.get(side)).median();
        System.out.printf(Locale.ROOT, " %.2fx |", gain);
        logs[side] += Math.log(gain);
      }
      if (i + 1 == headline) {
        System.out.print("\n| **geometric mean** | |");
        for (double log : logs) {
          System.out.printf(Locale.ROOT, " **%.2fx** |", Math.exp(log / headline));
        }
      }
      System.out.println();
    }
  }
}
