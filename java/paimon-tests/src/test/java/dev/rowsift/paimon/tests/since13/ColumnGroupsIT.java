package dev.rowsift.paimon.tests.since13;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.TableReads;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Column groups stay in step, at whichever batch their files are handed over. */
class ColumnGroupsIT {
  private static final int ROWS = 1000;

  @Test
  void columnGroupsAndRowIds(@TempDir Path directory) throws Exception {
    FileStoreTable table =
        new Warehouse(directory)
            .create(
                "t",
                Tables.withRowIds(SampleRows.narrowSchema())
                    .option("read.batch-size", "200")
                    .option("parquet.page.row.count.limit", "100"));
    Tables.appendColumns(
        table, Arrays.asList("key", "flag"), null, ROWS, i -> GenericRow.of(i, SampleRows.flag(i)));
    Tables.appendColumns(
        table,
        Collections.singletonList("payload"),
        0L,
        ROWS,
        i -> GenericRow.of(SampleRows.narrow(i).getString(2)));
    RowType type =
        SpecialFields.rowTypeWithRowTracking(table.rowType())
            .project("payload", "_ROW_ID", "key", "_SEQUENCE_NUMBER");
    List<List<Object>> rows = TableReads.withHandovers(table, q -> q.withReadType(type));
    assertEquals(ROWS, rows.size());
    rows.forEach(row -> assertEquals("payload-" + row.get(1), row.get(0)));
  }
}
