package dev.rowsift.paimon.bench;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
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
  private static final String[] SIDES = {"stock", "rowsift", "2 threads"};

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
      for (int side = 0; side < SIDES.length; side++) {
        for (String line : jvm(side).run(0, QueryTimer.class, "" + directory, "" + rows, ".*")) {
          String[] cells = line.split(QueryTimer.SEPARATOR);
          if (!expected.containsKey(cells[0])) {
            System.err.println(line);
          } else if (!cells[2].equals(expected.get(cells[0]))) {
            throw new AssertionError(SIDES[side] + ": " + line + ", not " + expected.get(cells[0]));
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
    Path complete = directory.resolve("complete");
    if (!Files.exists(complete)) {
      new Warehouse(directory).delete();
      Warehouse warehouse = new Warehouse(directory);
      System.setProperty("rowsift.mode", "off");
      SampleTables.narrow(warehouse, rows, 2);
      SampleTables.wide(warehouse, rows);
      SampleTables.updated(warehouse, rows);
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
    System.out.println("| query | stock, ms | rowsift, ms | speed-up | 2 threads, ms | speed-up |");
    System.out.println("|---|--:|--:|--:|--:|--:|");
    double productOfOne = 1;
    double productOfTwo = 1;
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      double stock = times.get(name + 0).median();
      double one = times.get(name + 1).median();
      double two = times.get(name + 2).median();
      System.out.printf(
          Locale.ROOT,
          "| %s | %.1f | %.1f | %.2fx | %.1f | %.2fx |%n",
          name,
          stock,
          one,
          stock / one,
          two,
          stock / two);
      productOfOne *= stock / one;
      productOfTwo *= stock / two;
      if (i + 1 == headline) {
        System.out.printf(
            Locale.ROOT,
            "| **geometric mean** | | | **%.2fx** | | **%.2fx** |%n",
            Math.pow(productOfOne, 1.0 / headline),
            Math.pow(productOfTwo, 1.0 / headline));
      }
    }
  }
}
