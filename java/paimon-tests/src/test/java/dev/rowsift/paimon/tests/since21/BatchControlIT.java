package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.columnar.ColumnarRowIterator;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.reader.ReadBatchSizer;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The controls that Paimon 2.1 gives a consumer over batches. */
class BatchControlIT {
  private static DataFile file;

  @BeforeAll
  static void write(@TempDir Path directory) throws IOException {
    file = DataFile.wide(directory, 400);
  }

  @Test
  void batchSizerIsFollowed() throws IOException {
    ReadBatchSizer sizer = new ReadBatchSizer();
    FileRead read =
        new FileRead(file) {
          @Override
          public ReadBatchSizer readBatchSizer() {
            return sizer;
          }
        };
    try (FileRecordReader<InternalRow> reader = read.option("read.batch-size", 20).open()) {
      sizer.setBatchSize(3);
      assertEquals(3, size(reader.readBatch()));
      sizer.setBatchSize(100);
      assertEquals(100, size(reader.readBatch()));
      sizer.clearBatchSize();
      FileRecordIterator<InternalRow> batch = reader.readBatch();
      assertEquals(20, size(batch));
      assertEquals(103, batch.next().getLong(0));
    }
  }

  private static int size(FileRecordIterator<InternalRow> batch) {
    return ((ColumnarRowIterator) batch).batch().getNumRows();
  }

  @Test
  void skipPassesSelectedRows() throws IOException {
    try (FileRecordReader<InternalRow> reader =
        file.read().select(RoaringBitmap32.bitmapOf(5, 9, 30)).open()) {
      FileRecordIterator<Long> ids = reader.readBatch().transform(row -> row.getLong(0));
      assertTrue(ids.skip());
      assertEquals(5, ids.returnedPosition());
      assertEquals(9, ids.next());
      assertTrue(ids.skip());
      assertFalse(ids.skip());
    }
  }
}
