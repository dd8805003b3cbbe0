package dev.rowsift.paimon.tests.since21;

import static dev.rowsift.paimon.tests.since21.RandomIndexedTable.KEY;
import static dev.rowsift.paimon.tests.since21.RandomIndexedTable.KIND;
import static dev.rowsift.paimon.tests.since21.RandomIndexedTable.LABEL;
import static dev.rowsift.paimon.tests.since21.RandomIndexedTable.SCORE;
import static dev.rowsift.paimon.tests.since21.RandomIndexedTable.TAGS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.Routes;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Indexes;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.Plain;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.TableReads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded tables and queries through the wrapper, beside stock Paimon and a model. */
class DirectRouteIT {
  private static final int QUERIES = 10;

  @TempDir Path directory;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("rowsift.test.tables", 16));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void indexedTablesGiveTheRowsOfStockAndOfTheModel(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    // A few reach past one container of a bitmap.
    int rows = seed % 16 == 5 ? 90_000 : 2500;
    RandomIndexedTable sample = new RandomIndexedTable(new Warehouse(directory), random, rows);
    long plans = Routes.directPlans();
    long splits = Routes.directSplits();
    for (int i = 0; i < QUERIES; i++) {
      Predicate filter = i == 0 ? null : filter(sample, random, 2);
      RowType type = projection(sample.typeWithIds(), random, rows > 2500 ? 8 : 3);
      UnaryOperator<ReadBuilder> query = q -> q.withFilter(filter).withReadType(type);
      FileStoreTable table =
          TableReads.with(
              sample.table,
              "rowsift.portable-splits",
              "" + (i % 3 == 2),
              "rowsift.mode",
              i % 5 == 4 ? "verify" : "required");
      try {
        Routed.likeStock(table, query, false);
        TableReads.assertSameRows(
            sample.expected(filter, type), Routed.likeStock(table, query, true));
      } catch (AssertionError e) {
        throw new AssertionError(filter + " of " + type.getFieldNames() + ": " + e.getMessage(), e);
      }
    }
    assertTrue(Routes.directPlans() > plans && Routes.directSplits() > splits);
  }

  private static RowType projection(RowType all, Random random, int oneIn) {
    List<String> names = new ArrayList<>(all.getFieldNames());
    names.removeIf(name -> random.nextInt(oneIn) > 0);
    Collections.shuffle(names, random);
    return all.project(names);
  }

  private static Predicate filter(RandomIndexedTable sample, Random random, int depth) {
    if (depth > 0 && random.nextInt(3) == 0) {
      Predicate left = filter(sample, random, depth - 1);
      Predicate right = filter(sample, random, depth - 1);
      return random.nextBoolean()
          ? PredicateBuilder.and(left, right)
          : PredicateBuilder.or(left, right);
    }
    PredicateBuilder is = new PredicateBuilder(sample.table.rowType());
    int column = new int[] {KEY, SCORE, LABEL, KIND}[random.nextInt(4)];
    int bound = column == KEY ? sample.size() : column == SCORE ? 1000 : column == LABEL ? 50 : 4;
    IntFunction<Object> value = n -> column == LABEL ? RandomIndexedTable.label(n) : n;
    Object low = value.apply(random.nextInt(bound));
    Object high = value.apply(random.nextInt(bound + 1));
    Predicate[] choices = {
      is.equal(column, low),
      is.notEqual(column, low),
      is.lessThan(column, low),
      is.lessOrEqual(column, low),
      is.greaterThan(column, low),
      is.greaterOrEqual(column, low),
      is.between(column, low, high),
      PredicateBuilder.and(is.greaterThan(column, low), is.lessThan(column, high)),
      is.in(column, random.ints(25, 0, bound).mapToObj(value).collect(Collectors.toList())),
      is.isNull(SCORE),
      is.startsWith(LABEL, RandomIndexedTable.label(random.nextInt(5))),
      is.arrayContains(TAGS, random.nextInt(9)),
      is.equal(0, random.nextInt(2))
    };
    return choices[random.nextInt(choices.length)];
  }

  /** Files that need no merging, under a primary key or none, with several row groups each. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void deletedRowsStayDeletedUnderAnyFilter(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    int rows = 3000 + random.nextInt(3000);
    RoaringBitmap32 gone = RandomSelections.below(rows, random);
    gone.add(rows / 2);
    gone.remove(rows - 1);
    FileStoreTable table = withDeletions(seed % 2 == 0, seed % 4 < 2, rows, gone);
    long splits = Routes.directSplits();
    for (int i = 0; i < QUERIES; i++) {
      int low = i == 0 ? 0 : random.nextInt(rows);
      int high = i == 0 ? rows : low + random.nextInt(rows);
      Predicate filter =
          i == 0 ? null : new PredicateBuilder(table.rowType()).between(0, low, high);
      Routed.likeStock(table, q -> q.withFilter(filter), false);
      TableReads.assertSameRows(
          TableReads.sorted(
              IntStream.range(0, rows)
                  .filter(id -> id >= low && id <= high && !gone.contains(id))
                  .mapToObj(id -> Plain.row(SampleRows.narrow(id), table.rowType()))),
          Routed.likeStock(table, q -> q.withFilter(filter), true));
    }
    assertTrue(Routes.directSplits() > splits);
  }

  private FileStoreTable withDeletions(boolean keyed, boolean wide, int rows, RoaringBitmap32 gone)
      throws Exception {
    Schema.Builder schema =
        SampleRows.narrowSchema()
            .option("deletion-vectors.enabled", "true")
            .option("deletion-vectors.bitmap64", "" + wide)
            .option("parquet.block.size", "8192")
            .option("parquet.page.row.count.limit", "150")
            .option("read.batch-size", "200");
    Warehouse warehouse = new Warehouse(directory);
    FileStoreTable table =
        warehouse.create(
            "t",
            keyed
                ? schema
                    .primaryKey("key")
                    .option("bucket", "1")
                    .option("compaction.max-size-amplification-percent", "100000")
                : schema);
    Tables.append(table, rows, SampleRows::narrow);
    int[] positions = IntStream.range(0, rows).filter(gone::contains).toArray();
    if (keyed) {
      Tables.append(
          table, positions.length, i -> GenericRow.ofKind(RowKind.DELETE, positions[i], 0, null));
    } else {
      String file = Tables.dataFiles(table).get(0).getFileName().toString();
      Indexes.delete(table, BinaryRow.EMPTY_ROW, file, IntStream.of(positions));
    }
    return table;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void handoversBringNoDeletedRowBack(boolean keyed) throws Exception {
    RoaringBitmap32 gone = RandomSelections.every(7, 2100);
    FileStoreTable table = RowsiftPaimon.wrap(withDeletions(keyed, false, 2100, gone));
    long splits = Routes.directSplits();
    assertEquals(1800, TableReads.withHandovers(table, q -> q).size());
    assertTrue(Routes.directSplits() > splits);
  }

  @Test
  void handoversKeepJoinedGroupsInStep() throws Exception {
    int rows = 1500;
    FileStoreTable table =
        TableReads.with(
            SampleTables.narrowWithDeletionVectors(new Warehouse(directory), rows, 1),
            "read.batch-size",
            "130");
    Indexes.deleteFromRange(
        table, BinaryRow.EMPTY_ROW, 0, IntStream.range(0, rows / 5).map(i -> 5 * i));
    RowType type = SpecialFields.rowTypeWithRowId(table.rowType());
    Predicate flagged = new PredicateBuilder(type).equal(1, 1);
    long splits = Routes.directSplits();
    List<List<Object>> read =
        TableReads.withHandovers(
            RowsiftPaimon.wrap(table), q -> q.withFilter(flagged).withReadType(type));
    assertEquals(rows / 10 * 7, read.size());
    read.forEach(row -> assertEquals("payload-" + row.get(3), row.get(2)));
    assertTrue(Routes.directSplits() > splits);
  }
}
