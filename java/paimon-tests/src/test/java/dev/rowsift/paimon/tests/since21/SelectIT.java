package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.PaimonSelections;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@link PaimonSelections#select} over other formats' readers. */
class SelectIT {
  private static final int ROWS = 40_000;

  @ParameterizedTest
  @ValueSource(strings = {"orc", "avro"})
  void keepsTheSelectedRowsOfAnyFormat(String format, @TempDir Path directory) throws IOException {
    DataFile file =
        new DataFile(
            directory.resolve("narrow." + format),
            SampleRows.narrowSchema().build().rowType(),
            IntStream.range(0, ROWS).mapToObj(SampleRows::narrow).collect(Collectors.toList()));
    for (int seed = 0; seed < 8; seed++) {
      RoaringBitmap32 selection = RandomSelections.below(ROWS, new Random(seed));
      int size = RandomSelections.storedSize(selection);
      FileRecordReader<InternalRow> reader = PaimonSelections.select(file.read().open(), selection);
      FileRead.assertRows(
          file.written(file.type, selection), FileRead.drain(reader, file.type, batch -> batch));
      assertEquals(size, RandomSelections.storedSize(selection));
    }
  }

  @Test
  void readerMayJumpOverSelectedPositions(@TempDir Path directory) throws IOException {
    DataFile file = DataFile.wide(directory, 9000);
    for (int step : new int[] {2, 7, 2500}) {
      FileRecordReader<InternalRow> reader =
          PaimonSelections.select(
              file.read().select(RandomSelections.every(step, 9000)).open(),
              RandomSelections.every(3, 9000));
      FileRead.assertRows(
          file.written(file.type, RandomSelections.every(3 * step, 9000)),
          FileRead.drain(reader, file.type, batch -> batch));
    }
  }

  @Test
  void skipNeverCallsNextAndTheRestIsForwarded() throws IOException {
    Endless source = new Endless();
    try (FileRecordReader<Long> reader =
        PaimonSelections.select(source.reader(), RoaringBitmap32.bitmapOf(2, 3, 70_000))) {
      FileRecordIterator<Long> batch = reader.readBatch();
      for (long position : new long[] {2, 3, 70_000}) {
        assertTrue(batch.skip());
        assertEquals(position, batch.returnedPosition());
      }
      assertFalse(batch.skip());
      batch.releaseBatch();
      assertNull(reader.readBatch());
    }
    assertEquals(Arrays.asList("readBatch", "releaseBatch", "close"), source.calls);
    assertEquals(70_000, source.position);
  }

  @Test
  void emptySelectionReadsNothing() throws IOException {
    Endless source = new Endless();
    try (FileRecordReader<Long> reader =
        PaimonSelections.select(source.reader(), new RoaringBitmap32())) {
      assertNull(reader.readBatch());
    }
    assertEquals(Collections.singletonList("close"), source.calls);
  }

  /** One batch that never ends. */
  private static final class Endless implements FileRecordIterator<Long> {
    final List<String> calls = new ArrayList<>();
    long position = -1;

    FileRecordReader<Long> reader() {
      return new FileRecordReader<Long>() {
        @Override
        public FileRecordIterator<Long> readBatch() {
          calls.add("readBatch");
          return Endless.this;
        }

        @Override
        public void close() {
          calls.add("close");
        }
      };
    }

    @Override
    public Long next() {
      throw new AssertionError("next was called");
    }

    @Override
    public boolean skip() {
      position++;
      return true;
    }

    @Override
    public long returnedPosition() {
      return position;
    }

    @Override
    public org.apache.paimon.fs.Path filePath() {
      return null;
    }

    @Override
    public void releaseBatch() {
      calls.add("releaseBatch");
    }
  }
}
