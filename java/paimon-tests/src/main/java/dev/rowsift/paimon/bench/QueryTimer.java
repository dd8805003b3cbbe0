package dev.rowsift.paimon.bench;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Warehouse;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.paimon.table.FileStoreTable;

/**
 * Times every query in this JVM, with whichever Parquet format its class path gives it.
 *
 * <p>Arguments: the warehouse, its number of rows, a pattern for the names of queries, and "true"
 * to wrap the tables. It prints a line for each query, with its name, its median milliseconds and
 * its answer.
 */
public final class QueryTimer {
  static final String SEPARATOR = "\t";

  private static final int WARM_UP_PASSES = 2;
  private static final int TIMED_PASSES = 5;

  /** A quick query is repeated for this long in each pass, or it would never be compiled. */
  private static final long WARM_UP_NANOS = 500_000_000;

  private static final long TIMED_NANOS = 200_000_000;

  private QueryTimer() {}

  public static void main(String[] arguments) throws Exception {
    Warehouse warehouse = new Warehouse(Paths.get(arguments[0]));
    List<Query> queries = Query.all(Integer.parseInt(arguments[1]));
    queries.removeIf(query -> !query.name.matches(arguments[2]));
    Map<Query, Samples> times = new HashMap<>();
    Map<Query, Set<String>> answers = new HashMap<>();
    // Each pass runs every query, so that Paimon's call sites have seen them all, as in a server.
    for (int pass = -WARM_UP_PASSES; pass < TIMED_PASSES; pass++) {
      for (Query query : queries) {
        FileStoreTable table = warehouse.table(query.table);
        if (Boolean.parseBoolean(arguments[3])) {
          table = RowsiftPaimon.wrap(table);
        }
        for (long spent = 0; spent < (pass < 0 ? WARM_UP_NANOS : TIMED_NANOS); ) {
          long start = System.nanoTime();
          Answer answer = query.run(table);
          long nanos = System.nanoTime() - start;
          spent += nanos;
          answers.computeIfAbsent(query, unused -> new HashSet<>()).add(answer.toString());
          if (pass >= 0) {
            times.computeIfAbsent(query, unused -> new Samples()).add(nanos / 1e6);
          }
        }
      }
    }
    for (Query query : queries) {
      String answer = String.join(" or ", answers.get(query));
      System.out.println(query.name + SEPARATOR + times.get(query).median() + SEPARATOR + answer);
    }
  }
}
