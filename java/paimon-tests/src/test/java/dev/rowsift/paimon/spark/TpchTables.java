package dev.rowsift.paimon.spark;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/**
 * Four tables of TPC-H in Paimon. Line items have row ids, indexes and 2% deleted. Orders have a
 * primary key, with 2% updated.
 */
public final class TpchTables {
  private static final String DELETIONS = "'deletion-vectors.enabled' = 'true'";

  private TpchTables() {}

  /** Arguments: the warehouse and the scale factor. */
  public static void main(String[] arguments) throws IOException {
    SparkSession spark = Sessions.builder("local[2]", arguments[0], "filesystem").getOrCreate();
    double scale = Double.parseDouble(arguments[1]);
    load(spark, TpchTable.CUSTOMER, scale, "'bucket' = '-1'");
    load(spark, TpchTable.PART, scale, "'bucket' = '-1'");
    load(
        spark,
        TpchTable.ORDERS,
        scale,
        "'primary-key' = 'o_orderkey', 'bucket' = '1', " + DELETIONS);
    load(
        spark,
        TpchTable.LINE_ITEM,
        scale,
        "'row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true', " + DELETIONS);
    index(spark, "btree", "l_shipdate", "l_partkey");
    index(spark, "bitmap", "l_shipmode", "l_returnflag");
    spark.sql("DELETE FROM lineitem WHERE pmod(hash(l_orderkey, l_linenumber), 50) = 0");
    spark.sql("UPDATE orders SET o_orderstatus = 'X' WHERE pmod(hash(o_orderkey), 50) = 0");
    spark.stop();
  }

  private static <E extends TpchEntity> void load(
      SparkSession spark, TpchTable<E> table, double scale, String options) throws IOException {
    String columns =
        table.getColumns().stream()
            .map(column -> column.getColumnName() + " " + sqlType(column))
            .collect(Collectors.joining(", "));
    spark.sql(
        "CREATE TABLE IF NOT EXISTS "
            + table.getTableName()
            + " ("
            + columns
            + ") TBLPROPERTIES ("
            + options
            + ")");
    Path text = Files.createTempFile("tpch", ".tbl");
    try {
      try (BufferedWriter lines = Files.newBufferedWriter(text)) {
        for (E row : table.createGenerator(scale, 1, 1)) {
          lines.append(row.toLine()).append('\n');
        }
      }
      // Each line ends with a separator.
      spark
          .read()
          .option("sep", "|")
          .schema(columns + ", rest STRING")
          .csv(text.toString())
          .drop("rest")
          .coalesce(1)
          .createOrReplaceTempView("text");
      spark.sql("INSERT OVERWRITE " + table.getTableName() + " SELECT * FROM text");
    } finally {
      Files.delete(text);
    }
  }

  private static String sqlType(TpchColumn<?> column) {
    switch (column.getType().getBase()) {
      case IDENTIFIER:
        return "BIGINT";
      case INTEGER:
        return "INT";
      case DATE:
        return "DATE";
      case DOUBLE:
        return "DECIMAL(15, 2)";
      default:
        return "STRING";
    }
  }

  private static void index(SparkSession spark, String kind, String... columns) {
    for (String column : columns) {
      spark.sql(
          String.format(
              "CALL sys.create_global_index(table => 'default.lineitem', index_column => '%s', index_type => '%s')",
              column, kind));
    }
  }
}
