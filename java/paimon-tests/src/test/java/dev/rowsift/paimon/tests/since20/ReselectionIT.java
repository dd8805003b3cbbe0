package dev.rowsift.paimon.tests.since20;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.columnar.ColumnarRowIterator;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Paimon 2 applies a selection to each batch after the format has. */
class ReselectionIT {
  private static final int ROWS = 3000;

  private static DataFile file;

  @BeforeAll
  static void write(@TempDir Path directory) throws IOException {
    file = DataFile.wide(directory, ROWS);
  }

  @Test
  void selectionOfTheContextIsNotAppliedTwice() throws IOException {
    RoaringBitmap32 selection = RandomSelections.every(3, ROWS);
    try (FileRecordReader<InternalRow> reader = file.read().select(selection).open()) {
      ColumnarRowIterator batch = (ColumnarRowIterator) reader.readBatch();
      FileRecordIterator<Long> ids =
          batch.mapping(null, new int[] {0}).transform(r -> r.getLong(0));
      assertSame(batch, batch.selection(selection));
      assertSame(ids, ids.selection(selection));
      assertEquals(Arrays.asList(0L, 3L), Arrays.asList(ids.next(), ids.next()));
      assertEquals(3, ids.returnedPosition());
    }
  }

  @Test
  void anyOtherBitmapFilters() throws IOException {
    FileRead read = file.read().select(RandomSelections.every(3, ROWS));
    RoaringBitmap32 other = RandomSelections.every(5, ROWS);
    Map<Long, List<Object>> expected = file.written(file.type, RandomSelections.every(15, ROWS));
    FileRead.assertRows(expected, FileRead.drain(read.open(), file.type, b -> b.selection(other)));
    FileRead.assertRows(
        expected,
        FileRead.drain(read.open(), file.type, b -> b.transform(r -> r).selection(other)));
  }
}
