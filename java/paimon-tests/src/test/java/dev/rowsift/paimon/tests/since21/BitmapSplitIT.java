package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.Faults;
import dev.rowsift.paimon.Routes;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.TableReads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.globalindex.DataEvolutionBatchScan;
import org.apache.paimon.globalindex.GlobalIndexResult;
import org.apache.paimon.globalindex.GlobalIndexerFactoryUtils;
import org.apache.paimon.globalindex.IndexedSplit;
import org.apache.paimon.globalindex.ScoredGlobalIndexResult;
import org.apache.paimon.globalindex.btree.BTreeGlobalIndexerFactory;
import org.apache.paimon.predicate.FieldRef;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.predicate.SortValue;
import org.apache.paimon.predicate.TopN;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.reader.ScoreRecordIterator;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.SplitSerializer;
import org.apache.paimon.table.source.TableScan;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.utils.InstantiationUtil;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringNavigableMap64;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a wrapped table's splits carry, and the plans that it leaves to Paimon. */
class BitmapSplitIT {
  private static final int ROWS = 70_000;
  private static FileStoreTable table;
  private static Predicate flagged;

  @BeforeAll
  static void write(@TempDir Path directory) throws Exception {
    table = SampleTables.narrow(new Warehouse(directory), ROWS, 2);
    flagged = new PredicateBuilder(table.rowType()).equal(1, 1);
  }

  private static ReadBuilder ours(String... options) {
    return RowsiftPaimon.wrap(TableReads.with(table, options)).newReadBuilder().withFilter(flagged);
  }

  private static IndexedSplit only(TableScan scan) {
    List<Split> splits = scan.plan().splits();
    assertEquals(1, splits.size());
    return (IndexedSplit) splits.get(0);
  }

  private static IndexedSplit stock() {
    return only(table.newReadBuilder().withFilter(flagged).newScan());
  }

  @Test
  void noRangeIsMadeFromPlanToRows() throws IOException {
    Split planned = only(ours().newScan());
    Split received = Tables.shipped(planned);
    assertEquals(ROWS / 10 * 9, received.rowCount());
    assertEquals(ROWS / 10 * 9, Routed.read(ours(), received, false).size());
    assertNull(RandomSelections.inner(planned, "ranges"));
    assertNull(RandomSelections.inner(received, "ranges"));
    assertTrue(
        InstantiationUtil.serializeObject(planned).length * 5
            < InstantiationUtil.serializeObject(stock()).length);
    assertEquals(planned, received);
    assertEquals(planned.hashCode(), received.hashCode());
  }

  @Test
  void whoeverAsksGetsPaimonsExactRanges() throws IOException {
    IndexedSplit split = only(ours().newScan());
    assertEquals(stock().rowRanges(), split.rowRanges());
    assertArrayEquals(SplitSerializer.serialize(stock()), SplitSerializer.serialize(split));
  }

  @Test
  void portableSplitsAreWrittenAsPaimonWritesItsOwn() throws IOException {
    assertArrayEquals(
        InstantiationUtil.serializeObject(stock()),
        InstantiationUtil.serializeObject(
            only(ours("rowsift.portable-splits", " TRUE").newScan())));
  }

  @ParameterizedTest
  @CsvSource({
    "rowsift.mode,off",
    "rowsift.direct-route,false",
    "global-index.query-in-reader.enabled,true"
  })
  void optionLeavesThePlanToPaimon(String key, String value) throws IOException {
    long plans = Routes.directPlans();
    List<List<Object>> rows =
        Routed.likeStock(TableReads.with(table, key, value), q -> q.withFilter(flagged), true);
    assertEquals(ROWS / 10 * 9, rows.size());
    assertEquals(plans, Routes.directPlans());
  }

  /** A catalog on a file system cannot authorize, and says so. */
  @Test
  void authorizationIsStillAskedFor() {
    TableScan scan = ours("query-auth.enabled", "true").newScan();
    assertEquals(DataEvolutionBatchScan.class, scan.getClass());
    Throwable refusal = assertThrows(RuntimeException.class, scan::plan).getCause();
    assertEquals("authTableQuery", refusal.getStackTrace()[0].getMethodName());
  }

  @Test
  void limitsOrdersAndRowRangesGiveStocksRows() throws IOException {
    FieldRef key = new FieldRef(0, "key", DataTypes.INT());
    TopN top =
        new TopN(key, SortValue.SortDirection.DESCENDING, SortValue.NullOrdering.NULLS_LAST, 3);
    List<Range> ranges = Arrays.asList(new Range(5, 9), new Range(66_000, Long.MAX_VALUE - 1));
    Predicate byId =
        new PredicateBuilder(SpecialFields.rowTypeWithRowId(table.rowType())).equal(3, 7L);
    assertFalse(Routed.likeStock(table, q -> q.withFilter(flagged).withLimit(5), true).isEmpty());
    assertEquals(3, Routed.likeStock(table, q -> q.withTopN(top), false).size());
    assertEquals(4005, Routed.likeStock(table, q -> q.withRowRanges(ranges), false).size());
    assertEquals(1, Routed.likeStock(table, q -> q.withFilter(byId), false).size());
  }

  @Test
  void scoresStayWithTheirRows() throws IOException {
    ReadBuilder builder = RowsiftPaimon.wrap(table).newReadBuilder();
    GlobalIndexResult scored =
        ScoredGlobalIndexResult.create(RoaringNavigableMap64.bitmapOf(3, 66_000), id -> id / 2f);
    Split split = only(builder.newScan().withGlobalIndexResult(scored));
    try (RecordReader<InternalRow> reader = builder.newRead().createReader(split)) {
      ScoreRecordIterator<InternalRow> rows = (ScoreRecordIterator<InternalRow>) reader.readBatch();
      for (int id : new int[] {3, 66_000}) {
        assertEquals(id, rows.next().getInt(0));
        assertEquals(id / 2f, rows.returnedScore());
      }
    }
  }

  @Test
  void batchesThatAreReleasedEarlyLeaveTheGroupsInStep() throws Exception {
    ReadBuilder builder = ours("rowsift.mode", "on");
    Split split = only(builder.newScan());
    // The third batch of each file comes from Paimon's reader.
    int batches =
        new Faults(3, Faults.Kind.CORRUPT.create())
            .during(
                () -> {
                  int count = 0;
                  try (RecordReader<InternalRow> reader = builder.newRead().createReader(split)) {
                    for (RecordReader.RecordIterator<InternalRow> batch = reader.readBatch();
                        batch != null;
                        batch = reader.readBatch(), count++) {
                      InternalRow row = batch.next();
                      assertEquals("payload-" + row.getInt(0), row.getString(2).toString());
                      batch.releaseBatch();
                    }
                  }
                  return count;
                });
    assertTrue(batches > 50, batches + " batches");
  }

  @Test
  void paimonsRegistryOfIndexesIsLeftAsItWas() {
    only(ours().newScan());
    assertEquals(
        BTreeGlobalIndexerFactory.class, GlobalIndexerFactoryUtils.load("btree").getClass());
  }
}
