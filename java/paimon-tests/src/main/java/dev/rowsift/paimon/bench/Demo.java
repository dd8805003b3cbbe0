package dev.rowsift.paimon.bench;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import org.apache.paimon.table.FileStoreTable;

/** Builds a small indexed table, and queries it through Paimon's reader and through rowsift. */
public final class Demo {
  private static final int ROWS = 600_000;
  private static final int WARM_UP_RUNS = 20;
  private static final int TIMED_RUNS = 9;

  private Demo() {}

  public static void main(String[] arguments) throws Exception {
    Warehouse warehouse = new Warehouse(Files.createTempDirectory("rowsift-demo"));
    try {
      Query query = Query.nineOfTen("9 of every 10", ROWS);
      System.out.printf(
          "A Paimon table of %,d rows in two column groups; its BTree index picks 9 of every 10.%n",
          ROWS);
      compare(RowsiftPaimon.wrap(SampleTables.narrow(warehouse, ROWS, 2)), query);
      System.out.println(RowsiftPaimon.status());
    } finally {
      warehouse.delete();
    }
  }

  private static void compare(FileStoreTable table, Query query) throws IOException {
    String expected = query.expected(table.rowType()).toString();
    String[] modes = {"off", "required"};
    Samples[] times = {new Samples(), new Samples()};
    for (int run = -WARM_UP_RUNS; run < TIMED_RUNS; run++) {
      for (int side = 0; side < modes.length; side++) {
        FileStoreTable source = table.copy(Collections.singletonMap("rowsift.mode", modes[side]));
        long start = System.nanoTime();
        Answer answer = query.run(source);
        if (run >= 0) {
          times[side].add((System.nanoTime() - start) / 1e6);
        }
        if (!answer.toString().equals(expected)) {
          throw new AssertionError("mode " + modes[side] + ": " + answer + ", not " + expected);
        }
      }
    }
    if (RowsiftPaimon.nativeReads() == 0) {
      throw new AssertionError(RowsiftPaimon.status());
    }
    System.out.printf("  Paimon's reader  %6.1f ms%n", times[0].median());
    System.out.printf("  rowsift          %6.1f ms%n", times[1].median());
    System.out.println("The rows agree: " + expected + ".");
  }
}
