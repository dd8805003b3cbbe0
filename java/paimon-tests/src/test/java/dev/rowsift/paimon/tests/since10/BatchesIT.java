package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.Plain;
import dev.rowsift.paimon.tests.RandomSelections;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.columnar.ColumnarRow;
import org.apache.paimon.data.columnar.ColumnarRowIterator;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Paimon and the engines do with a reader and its batches. */
class BatchesIT {
  private static final int ROWS = 10_000;

  private static DataFile file;

  @BeforeAll
  static void write(@TempDir Path directory) throws IOException {
    file = DataFile.wide(directory, ROWS);
  }

  @Test
  void selectionIsLeftAsItWas() throws IOException {
    RoaringBitmap32 selection = RandomSelections.every(1, ROWS);
    int size = RandomSelections.storedSize(selection);
    file.read().select(selection).rows();
    assertEquals(size, RandomSelections.storedSize(selection));
  }

  @Test
  void batchesAreNeverEmptyNorOversized() throws IOException {
    FileRead read = file.read().option("read.batch-size", 2);
    try (FileRecordReader<InternalRow> reader =
        read.select(RoaringBitmap32.bitmapOf(0, 1, 2, 5000, ROWS - 1)).open()) {
      int total = 0;
      for (FileRecordIterator<InternalRow> batch = reader.readBatch();
          batch != null;
          batch = reader.readBatch()) {
        int before = total;
        while (batch.next() != null) {
          total++;
        }
        assertTrue(total - before == 1 || total - before == 2, "rows: " + (total - before));
        batch.releaseBatch();
      }
      assertEquals(5, total);
    }
    try (FileRecordReader<InternalRow> reader = read.select(new RoaringBitmap32()).open()) {
      assertNull(reader.readBatch());
    }
  }

  @Test
  void rowsSurviveCloseAndRelease() throws IOException {
    FileRecordReader<InternalRow> reader = file.read().open();
    FileRecordIterator<InternalRow> batch = reader.readBatch();
    reader.close();
    InternalRow row = batch.next();
    batch.releaseBatch();
    batch.releaseBatch();
    reader.close();
    file.read().rows();
    assertEquals(Plain.row(file.rows.get(0), file.type), Plain.row(row, file.type));
    assertThrows(IOException.class, reader::readBatch);
  }

  @Test
  void releasedRowsCanBeTouchedWhileLaterBatchesAreRead() throws IOException {
    try (FileRecordReader<InternalRow> reader = file.read().option("read.batch-size", 8).open()) {
      ColumnarRowIterator first = (ColumnarRowIterator) reader.readBatch();
      ColumnarRow stale = (ColumnarRow) first.next();
      for (FileRecordIterator<InternalRow> batch = first;
          batch != null;
          batch = reader.readBatch()) {
        batch.releaseBatch();
        for (int i = 0; i < 8; i++) {
          stale.setRowId(i);
          BinaryString note = stale.getString(8);
          assertTrue(note.getOffset() + note.getSizeInBytes() <= note.getSegments()[0].size());
          assertEquals(file.type.getFieldCount(), Plain.row(stale, file.type).size());
        }
      }
    }
  }

  @Test
  void batchThatIsNotReleasedKeepsItsValues() throws IOException {
    try (FileRecordReader<InternalRow> reader = file.read().open()) {
      InternalRow row = reader.readBatch().next();
      reader.readBatch().releaseBatch();
      reader.readBatch().releaseBatch();
      assertEquals(Plain.row(file.rows.get(0), file.type), Plain.row(row, file.type));
    }
  }

  @Test
  void twoThreadsMayTakeTurns() throws Exception {
    ExecutorService[] threads = {
      Executors.newSingleThreadExecutor(), Executors.newSingleThreadExecutor()
    };
    try (FileRecordReader<InternalRow> reader = file.read().option("rowsift.threads", 2).open()) {
      long next = 0;
      for (int turn = 0; next < ROWS; turn++) {
        FileRecordIterator<InternalRow> batch = threads[turn % 2].submit(reader::readBatch).get();
        for (InternalRow row = batch.next(); row != null; row = batch.next()) {
          assertEquals(next++, row.getLong(0));
        }
        batch.releaseBatch();
      }
      assertNull(reader.readBatch());
    } finally {
      Arrays.stream(threads).forEach(ExecutorService::shutdown);
    }
  }
}
