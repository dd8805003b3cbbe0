package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.RandomSelections;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * With Paimon's reader, a string of a dictionary column outlives its batch. So it does with ours.
 */
class KeptStringsIT {
  private static final int ROWS = 10_000;
  private static final RowType TYPE =
      RowType.builder()
          .field("word", DataTypes.STRING())
          .field("words", DataTypes.ARRAY(DataTypes.STRING()))
          .build();

  @TempDir Path directory;

  private static BinaryString word(long row) {
    return BinaryString.fromString("the word number " + row % 199);
  }

  @ParameterizedTest
  @CsvSource({"off, 1", "required, 1", "required, 3", "required, 100"})
  void keptStringsDoNotChange(String mode, int step) throws IOException {
    List<InternalRow> rows = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      rows.add(GenericRow.of(word(i), new GenericArray(new Object[] {word(i + 1)})));
    }
    DataFile file = new DataFile(directory.resolve("words.parquet"), TYPE, rows);
    Map<Long, BinaryString[]> kept = new HashMap<>();
    try (FileRecordReader<InternalRow> reader =
        file.read()
            .mode(mode)
            .option("read.batch-size", 16)
            .select(RandomSelections.every(step, ROWS))
            .open()) {
      for (FileRecordIterator<InternalRow> batch = reader.readBatch();
          batch != null;
          batch = reader.readBatch()) {
        for (InternalRow row = batch.next(); row != null; row = batch.next()) {
          BinaryString[] strings = {row.getString(0), row.getArray(1).getString(0)};
          kept.put(batch.returnedPosition(), strings);
        }
        batch.releaseBatch();
      }
    }
    assertTrue(kept.size() >= ROWS / step);
    kept.forEach(
        (row, strings) -> {
          assertEquals(word(row), strings[0]);
          assertEquals(word(row + 1), strings[1]);
        });
  }
}
