package dev.rowsift.paimon.tests.since20;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.TableReads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Row ids, row ranges and column groups. */
class RowIdsIT {
  private static final int ROWS = 30_000;

  private static FileStoreTable table;
  private static RowType withIds;

  /** Two ranges of rows, each in two column groups that Paimon zips by order alone. */
  @BeforeAll
  static void write(@TempDir Path directory) throws Exception {
    table =
        new Warehouse(directory)
            .create(
                "t",
                Tables.withRowIds(SampleRows.narrowSchema())
                    .option("parquet.page.row.count.limit", "700"));
    for (int first : new int[] {0, ROWS / 2}) {
      Tables.appendColumns(
          table,
          Arrays.asList("key", "flag"),
          null,
          ROWS / 2,
          i -> GenericRow.of(first + i, SampleRows.flag(first + i)));
      Tables.appendColumns(
          table,
          Collections.singletonList("payload"),
          (long) first,
          ROWS / 2,
          i -> GenericRow.of(SampleRows.narrow(first + i).getString(2)));
    }
    withIds = SpecialFields.rowTypeWithRowTracking(table.rowType());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void rowRangesKeepGroupsAndIdsInStep(int seed) throws IOException {
    RoaringBitmap32 ids = RandomSelections.below(ROWS, new Random(seed));
    ids.add(ROWS - 1);
    List<Range> ranges = ids.toNavigable64().toRangeList();
    RowType type = withIds.project("payload", "_ROW_ID", "key");
    List<List<Object>> expected =
        TableReads.sorted(
            IntStream.range(0, ROWS)
                .filter(ids::contains)
                .mapToObj(i -> Arrays.<Object>asList("payload-" + i, (long) i, i)));
    TableReads.assertSameRows(
        expected, TableReads.rows(table, q -> q.withReadType(type).withRowRanges(ranges)));
  }

  @Test
  void rowRangesKeepGroupsAndIdsInStepThroughHandovers() throws Exception {
    RoaringBitmap32 ids =
        RoaringBitmap32.bitmapOf(
            IntStream.range(0, ROWS).filter(i -> i % 29 < 2 && i / 2000 % 3 == 1).toArray());
    List<Range> ranges = ids.toNavigable64().toRangeList();
    RowType type = withIds.project("payload", "_ROW_ID", "key");
    List<List<Object>> rows =
        TableReads.withHandovers(
            TableReads.with(table, "read.batch-size", "90"),
            q -> q.withReadType(type).withRowRanges(ranges));
    assertEquals(ids.getCardinality(), rows.size());
    rows.forEach(row -> assertEquals("payload-" + row.get(1), row.get(0)));
  }

  @Test
  void rowIdsAloneNeedNoStoredColumn() throws IOException {
    TableReads.assertSameRows(
        TableReads.sorted(LongStream.range(0, ROWS).mapToObj(Collections::<Object>singletonList)),
        TableReads.rows(table, q -> q.withReadType(withIds.project("_ROW_ID"))));
  }

  @Test
  void sequenceNumbersAgree() throws IOException {
    RowType type = withIds.project("key", "payload", "_SEQUENCE_NUMBER");
    assertEquals(ROWS, TableReads.bothWays(table, q -> q.withReadType(type)).size());
  }
}
