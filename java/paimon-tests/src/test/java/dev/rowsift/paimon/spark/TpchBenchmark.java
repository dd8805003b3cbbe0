package dev.rowsift.paimon.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.Routes;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.bench.Samples;
import dev.rowsift.paimon.fixtures.Jvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * Times Spark SQL on {@link TpchTables}, in JVMs that alternately lack the jar and have the switch
 * on, and checks that every answer is the same.
 *
 * <p>Arguments: a directory for the tables, the scale factor, and the JVMs to run for each side.
 */
public final class TpchBenchmark {
  private static final String TIME = "time\t";
  private static final int WARM_UP_PASSES = 3;
  private static final int TIMED_PASSES = 3;
  private static final String REVENUE = "sum(l_extendedprice * (1 - l_discount))";

  /** The first seven follow the TPC-H queries of those numbers. */
  private static final String[][] QUERIES = {
    {
      "Q1, pricing summary",
      "SELECT l_returnflag, l_linestatus, sum(l_quantity), "
          + REVENUE
          + ", sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_discount), count(*) FROM lineitem WHERE l_shipdate <= DATE '1998-09-02' GROUP BY 1, 2"
    },
    {
      "Q3, shipping priority",
      "SELECT l_orderkey, "
          + REVENUE
          + " AS r, o_orderdate FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey WHERE c_mktsegment = 'BUILDING' AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15' GROUP BY 1, 3 ORDER BY r DESC, 1 LIMIT 10"
    },
    {
      "Q6, revenue change",
      "SELECT sum(l_extendedprice * l_discount) FROM lineitem WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01' AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"
    },
    {
      "Q10, returned items",
      "SELECT c_custkey, c_name, "
          + REVENUE
          + " AS r FROM customer JOIN orders ON c_custkey = o_custkey JOIN lineitem ON l_orderkey = o_orderkey WHERE o_orderdate >= DATE '1993-10-01' AND o_orderdate < DATE '1994-01-01' AND l_returnflag = 'R' GROUP BY 1, 2 ORDER BY r DESC, 1 LIMIT 20"
    },
    {
      "Q12, shipping modes",
      "SELECT l_shipmode, count_if(o_orderpriority < '3'), count(*) FROM orders JOIN lineitem ON o_orderkey = l_orderkey WHERE l_shipmode IN ('MAIL', 'SHIP') AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate AND l_receiptdate >= DATE '1994-01-01' AND l_receiptdate < DATE '1995-01-01' GROUP BY 1"
    },
    {
      "Q13, customer distribution",
      "SELECT n, count(*) FROM (SELECT c_custkey, count(o_orderkey) AS n FROM customer LEFT JOIN orders ON c_custkey = o_custkey AND o_comment NOT LIKE '%special%requests%' GROUP BY 1) GROUP BY 1"
    },
    {
      "Q14, promotion effect",
      "SELECT p_type LIKE 'PROMO%', "
          + REVENUE
          + " FROM lineitem JOIN part ON l_partkey = p_partkey WHERE l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01' GROUP BY 1"
    },
    {"every line of one part", "SELECT * FROM lineitem WHERE l_partkey = 1234"},
    {
      "every line of one week",
      "SELECT count(*), bit_xor(xxhash64(*)) FROM lineitem WHERE l_shipdate BETWEEN DATE '1996-03-01' AND DATE '1996-03-07'"
    },
    {"every line", "SELECT count(*), bit_xor(xxhash64(*)) FROM lineitem"}
  };

  private TpchBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    Path warehouse = Paths.get(arguments[0], "scale-" + arguments[1]).toAbsolutePath();
    Path jar = Jvm.home(RowsiftPaimon.class);
    if (!Files.exists(warehouse.resolve("complete"))) {
      Sessions.jvm().without(jar).run(0, TpchTables.class, "" + warehouse, arguments[1]);
      Files.createFile(warehouse.resolve("complete"));
    }
    Map<String, Samples> times = new HashMap<>();
    Map<String, String> answers = new HashMap<>();
    for (int round = Integer.parseInt(arguments[2]); round > 0; round--) {
      for (String metastore : new String[] {"filesystem", "rowsift"}) {
        Jvm jvm =
            Sessions.jvm()
                .flags("-Xms3g", "-Xmx3g", "-XX:+AlwaysPreTouch", "-Drowsift.mode=required")
                .without(jar);
        jvm = metastore.equals("rowsift") ? jvm.last(jar) : jvm;
        for (String line : jvm.run(0, Driver.class, "" + warehouse, metastore)) {
          if (line.startsWith(TIME)) {
            String[] cells = line.split("\t");
            assertEquals(answers.computeIfAbsent(cells[1], name -> cells[3]), cells[3], line);
            times
                .computeIfAbsent(cells[1] + metastore, key -> new Samples())
                .add(Double.parseDouble(cells[2]));
          }
        }
      }
    }
    System.out.println("| query | stock, ms | the switch, ms | speed-up |\n|---|--:|--:|--:|");
    double logs = 0;
    for (String[] query : QUERIES) {
      double stock = times.get(query[0] + "filesystem").median();
      double ours = times.get(query[0] + "rowsift").median();
      System.out.printf(
          Locale.ROOT, "| %s | %.0f | %.0f | %.2fx |%n", query[0], stock, ours, stock / ours);
      logs += Math.log(stock / ours);
    }
    System.out.printf(
        Locale.ROOT, "| **geometric mean** | | | **%.2fx** |%n", Math.exp(logs / QUERIES.length));
  }

  /** Prints every timed run. Arguments: the warehouse and the metastore. */
  public static final class Driver {
    private Driver() {}

    public static void main(String[] arguments) {
      SparkSession spark = Sessions.builder("local[1]", arguments[0], arguments[1]).getOrCreate();
      spark.sparkContext().setLogLevel("WARN");
      for (int pass = -WARM_UP_PASSES; pass < TIMED_PASSES; pass++) {
        for (String[] query : QUERIES) {
          long start = System.nanoTime();
          String answer = Sessions.answer(spark, query[1]);
          if (pass >= 0) {
            System.out.println(
                TIME + query[0] + "\t" + (System.nanoTime() - start) / 1e6 + "\t" + answer);
          }
        }
      }
      assertTrue(!arguments[1].equals("rowsift") || Routes.directSplits() > 0);
      spark.stop();
    }
  }
}
