package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.Faults;
import dev.rowsift.paimon.Routes;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.RandomValues;
import dev.rowsift.paimon.tests.TableReads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.StreamTableScan;
import org.apache.paimon.table.system.AuditLogTable;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters that a wrapped table evaluates in its files' readers, beside stock Paimon. */
class PushdownIT {
  private static final int ROWS = 2000;
  private static final int KEY = 0;
  private static final int VALUE = 1;
  private static final DataType[] TYPES = {
    DataTypes.INT(), DataTypes.BOOLEAN(), DataTypes.TINYINT(), DataTypes.SMALLINT(),
        DataTypes.BIGINT(),
    DataTypes.FLOAT(), DataTypes.DOUBLE(), DataTypes.DECIMAL(7, 2), DataTypes.DECIMAL(15, 0),
        DataTypes.DECIMAL(38, 10),
    DataTypes.STRING(), DataTypes.CHAR(30), DataTypes.BYTES(), DataTypes.DATE(), DataTypes.TIME(3),
    DataTypes.TIMESTAMP(3), DataTypes.TIMESTAMP(6), DataTypes.TIMESTAMP(9),
        DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(6)
  };

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void everyTypeAndFunctionGivesTheRowsThatPaimonsOwnTestKeeps(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    Schema.Builder schema = Schema.newBuilder().option("metadata.stats-mode", "none");
    RowType.of(TYPES).getFields().forEach(field -> schema.column(field.name(), field.type()));
    FileStoreTable table = new Warehouse(directory).create("types", smallPages(schema));
    List<InternalRow> rows = RandomValues.rows(table.rowType(), ROWS, random);
    Tables.append(table, ROWS, rows::get);
    long before = Routes.filteredSplits();
    for (int i = 0; i < 150; i++) {
      Predicate filter = filter(table.rowType(), rows, random, 2);
      List<Object> expected = new ArrayList<>();
      rows.stream().filter(filter::test).forEach(row -> expected.add(row.getInt(KEY)));
      List<Object> keys = new ArrayList<>();
      read(RowsiftPaimon.wrap(table), q -> q.withFilter(filter), true)
          .forEach(row -> keys.add(row.get(KEY)));
      assertEquals(expected, keys, filter.toString());
    }
    assertEquals(before + 150, Routes.filteredSplits());
  }

  private static Predicate filter(RowType type, List<InternalRow> rows, Random random, int depth) {
    if (depth > 0 && random.nextInt(3) == 0) {
      Predicate left = filter(type, rows, random, depth - 1);
      Predicate right = filter(type, rows, random, depth - 1);
      return random.nextBoolean()
          ? PredicateBuilder.and(left, right)
          : PredicateBuilder.or(left, right);
    }
    int column = random.nextInt(TYPES.length);
    // Paimon's own reader throws for a null literal.
    Object[] values =
        random
            .ints(40, 0, ROWS)
            .mapToObj(i -> ((GenericRow) rows.get(i)).getField(column))
            .filter(Objects::nonNull)
            .toArray();
    PredicateBuilder is = new PredicateBuilder(type);
    if (values.length < 2) {
      return random.nextBoolean() ? is.isNull(column) : is.isNotNull(column);
    }
    List<Predicate> choices = comparisons(is, column, values);
    if (TYPES[column].is(DataTypeRoot.VARCHAR)) {
      byte[] text = ((BinaryString) values[0]).toBytes();
      BinaryString start = BinaryString.fromBytes(Arrays.copyOf(text, Math.min(1, text.length)));
      Collections.addAll(choices, is.startsWith(column, start), is.endsWith(column, start));
    }
    Predicate chosen = choices.get(random.nextInt(choices.size()));
    return random.nextInt(4) == 0 ? chosen.negate().orElse(chosen) : chosen;
  }

  private static List<Predicate> comparisons(PredicateBuilder is, int column, Object... values) {
    return new ArrayList<>(
        Arrays.asList(
            is.equal(column, values[0]),
            is.notEqual(column, values[0]),
            is.lessThan(column, values[0]),
            is.lessOrEqual(column, values[0]),
            is.greaterThan(column, values[0]),
            is.greaterOrEqual(column, values[0]),
            is.between(column, values[0], values[1]),
            is.in(column, Arrays.asList(values)),
            is.notIn(column, Arrays.asList(values)),
            is.isNull(column),
            is.isNotNull(column)));
  }

  @Test
  void zerosAndNanCompareAsPaimonHasThem() throws Exception {
    Double[] values = {-0.0, 0.0, Double.NaN, -1.0, 1.0, Double.POSITIVE_INFINITY, null};
    Schema.Builder schema =
        Schema.newBuilder().column("x", DataTypes.DOUBLE()).option("metadata.stats-mode", "none");
    FileStoreTable table = new Warehouse(directory).create("reals", schema);
    Tables.append(table, values.length, i -> GenericRow.of(values[i]));
    for (Double value : Arrays.copyOf(values, values.length - 1)) {
      for (Predicate filter : comparisons(new PredicateBuilder(table.rowType()), 0, value, 0.0)) {
        long expected = Arrays.stream(values).map(GenericRow::of).filter(filter::test).count();
        assertEquals(
            expected,
            read(RowsiftPaimon.wrap(table), q -> q.withFilter(filter), true).size(),
            "" + filter);
      }
    }
  }

  private static Schema.Builder smallPages(Schema.Builder schema) {
    return schema
        .option("parquet.page.row.count.limit", "200")
        .option("parquet.block.size", "16000");
  }

  /** Two commits. The second has every third key again, with another value. */
  private FileStoreTable twice(boolean hasKey, String... options) throws Exception {
    Schema.Builder schema =
        Schema.newBuilder().column("k", DataTypes.INT()).column("v", DataTypes.INT());
    if (hasKey) {
      schema.primaryKey("k").option("bucket", "1");
    }
    FileStoreTable table =
        new Warehouse(directory).create("t", smallPages(schema).options(DataFile.options(options)));
    Tables.append(table, ROWS, i -> GenericRow.of(i, i % 20));
    Tables.append(table, ROWS / 3, i -> GenericRow.of(3 * i, (3 * i + 7) % 20));
    return table;
  }

  private static List<UnaryOperator<ReadBuilder>> queries(Table table, int shift) {
    PredicateBuilder is = new PredicateBuilder(table.rowType());
    boolean isLong = table.rowType().getTypeAt(VALUE + shift).is(DataTypeRoot.BIGINT);
    Predicate value = is.equal(VALUE + shift, isLong ? (Object) 7L : (Object) 7);
    Predicate key = is.between(KEY + shift, 333, 1234);
    return Arrays.asList(
        q -> q.withFilter(value),
        q -> q.withFilter(key),
        q -> q.withFilter(PredicateBuilder.and(key, value)),
        q -> q.withFilter(PredicateBuilder.or(key, value)),
        q -> q.withFilter(value).withProjection(new int[] {KEY + shift}));
  }

  private static void assertLikeStock(FileStoreTable table, boolean isPushed) throws Exception {
    for (String mode : new String[] {"required", "verify"}) {
      for (UnaryOperator<ReadBuilder> query : queries(table, 0)) {
        long before = Routes.filteredSplits();
        assertFalse(
            Routed.likeStock(TableReads.with(table, "rowsift.mode", mode), query, true).isEmpty());
        assertEquals(isPushed, Routes.filteredSplits() > before);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "merge-engine deduplicate",
        "merge-engine partial-update",
        "merge-engine aggregation fields.v.aggregate-function sum",
        "merge-engine first-row",
        "deletion-vectors.enabled true",
        "deletion-vectors.enabled true deletion-vectors.merge-on-read true write-only true",
        "data-file.thin-mode true",
      })
  void tablesWithAPrimaryKey(String options) throws Exception {
    FileStoreTable table = twice(true, options.split(" "));
    assertLikeStock(table, true);
    Tables.compact(TableReads.with(table, "write-only", "false"));
    assertLikeStock(table, true);
  }

  @Test
  void anAppendTableAlsoOnceItsColumnIsWider() throws Exception {
    assertLikeStock(twice(false), true);
    assertLikeStock(
        new Warehouse(directory).alter("t", SchemaChange.updateColumnType("v", DataTypes.BIGINT())),
        true);
  }

  @Test
  void aColumnThatHasBecomeNarrowerIsLeftToPaimon() throws Exception {
    Warehouse warehouse = new Warehouse(directory);
    FileStoreTable wide =
        warehouse.create("t", Schema.newBuilder().column("v", DataTypes.BIGINT()));
    Tables.append(wide, 20, i -> GenericRow.of(i == 10 ? (1L << 32) + 7 : i));
    FileStoreTable table =
        warehouse.alter("t", SchemaChange.updateColumnType("v", DataTypes.INT()));
    Predicate seven = new PredicateBuilder(table.rowType()).equal(0, 7);
    long before = Routes.filteredSplits();
    assertFalse(Routed.likeStock(table, q -> q.withFilter(seven), true).isEmpty());
    assertEquals(before, Routes.filteredSplits());
  }

  @Test
  void oneColumnGroupAndSeveral() throws Exception {
    Schema.Builder schema =
        Schema.newBuilder().column("k", DataTypes.INT()).column("v", DataTypes.INT());
    FileStoreTable table =
        new Warehouse(directory).create("t", smallPages(Tables.withRowIds(schema)));
    Tables.append(table, ROWS, i -> GenericRow.of(i, i % 20));
    assertLikeStock(table, true);
    Tables.appendColumns(
        table, Collections.singletonList("v"), 0L, ROWS, i -> GenericRow.of(i % 13));
    assertLikeStock(table, true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "input", "lookup"})
  void streams(String changelog) throws Exception {
    FileStoreTable table =
        TableReads.with(twice(true, "changelog-producer", changelog), "scan.snapshot-id", "1");
    for (UnaryOperator<ReadBuilder> query : queries(table, 0)) {
      ReadBuilder stock =
          query.apply(TableReads.with(table, "rowsift.mode", "off").newReadBuilder());
      ReadBuilder ours = query.apply(RowsiftPaimon.wrap(table).newReadBuilder());
      StreamTableScan scan = ours.newStreamScan();
      long before = Routes.filteredSplits();
      for (int plan = 0; plan < 5; plan++) {
        for (Split split : scan.plan().splits()) {
          TableReads.assertSameRows(
              Routed.read(stock, split, true), Routed.read(ours, split, true));
        }
      }
      assertTrue(Routes.filteredSplits() >= before + 2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "diff"})
  void incrementalReadsAlsoThroughTheAuditLog(String kind) throws Exception {
    FileStoreTable table = twice(true);
    Tables.compact(table);
    String between = "1," + table.latestSnapshot().get().id();
    table =
        TableReads.with(
            table, "incremental-between", between, "incremental-between-scan-mode", kind);
    assertLikeStock(table, kind.equals("delta"));
    Table stock = new AuditLogTable(TableReads.with(table, "rowsift.mode", "off"));
    Table ours =
        new AuditLogTable(
            RowsiftPaimon.wrap(TableReads.with(table, "rowsift.push-filters", "always")));
    for (UnaryOperator<ReadBuilder> query : queries(stock, 1)) {
      List<List<Object>> expected = read(stock, query, true);
      assertFalse(expected.isEmpty());
      TableReads.assertSameRows(expected, read(ours, query, true));
    }
  }

  @Test
  void rowsAreDroppedOnlyWhereTheOptionAndTheWrapperAllow() throws Exception {
    FileStoreTable table = twice(false);
    UnaryOperator<ReadBuilder> query = queries(table, 0).get(0);
    int all = ROWS + ROWS / 3;
    int matching = read(TableReads.with(table, "rowsift.mode", "off"), query, true).size();
    FileStoreTable always = TableReads.with(table, "rowsift.push-filters", " Always ");
    FileStoreTable never = TableReads.with(table, "rowsift.push-filters", "never");
    assertEquals(matching, decoded(RowsiftPaimon.wrap(table), query, true));
    assertEquals(matching, decoded(RowsiftPaimon.wrap(always), query, false));
    assertEquals(all, decoded(RowsiftPaimon.wrap(table), query, false));
    assertEquals(all, decoded(RowsiftPaimon.wrap(never), query, true));
    assertEquals(all, decoded(always, query, true));
  }

  @Test
  void aHandoverLosesNoMatchAndAddsNoOther() throws Exception {
    FileStoreTable table =
        TableReads.with(twice(false), "read.batch-size", "20", "rowsift.mode", "on");
    UnaryOperator<ReadBuilder> query = queries(table, 0).get(0);
    int steps =
        Faults.atEveryStep(
            Faults.KINDS, Integer.MAX_VALUE, () -> Routed.likeStock(table, query, true));
    assertTrue(steps > 5, steps + " steps");
  }

  private static long decoded(Table table, UnaryOperator<ReadBuilder> query, boolean executeFilter)
      throws Exception {
    long before = Routes.decodedRows();
    read(table, query, executeFilter);
    return Routes.decodedRows() - before;
  }

  private static List<List<Object>> read(
      Table table, UnaryOperator<ReadBuilder> query, boolean executeFilter) throws Exception {
    ReadBuilder builder = query.apply(table.newReadBuilder());
    List<List<Object>> rows = new ArrayList<>();
    for (Split split : builder.newScan().plan().splits()) {
      rows.addAll(Routed.read(builder, split, executeFilter));
    }
    return rows;
  }
}
