package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** What the binding keeps and repeats follows the job, and not its history. */
class ScaleTest {
  private static ParquetOptions set(ParquetOptions options, int number) {
    return options.batchSize(number).split(number, 1).positionColumn("p").column("a").fieldId(1);
  }

  @Test
  void optionsHoldTheirStateAndNotEveryCall() {
    ParquetOptions options = new ParquetOptions();
    for (int call = 1; call <= 200_000; call++) {
      set(options, call);
    }
    assertArrayEquals(set(new ParquetOptions(), 200_000).encode(), options.encode());
    for (int call = 0; call < 1000; call++) {
      options.column("c" + call);
    }
    ParquetOptions fresh = set(new ParquetOptions(), 200_000);
    assertArrayEquals(fresh.noColumns().encode(), options.noColumns().encode());
  }

  @Test
  void rowGroupsAreListedOnce() throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.rows())) {
      assertSame(file.rowGroups(), file.rowGroups());
    }
  }

  @Test
  void aLongValueInEachColumnInTurnIsNotKeptForThemAll() throws IOException {
    int columns = 40;
    int valueBytes = 1 << 20;
    try (ParquetFile file = ParquetFile.open(Inputs.file("diagonal.parquet"));
        ParquetReader reader = file.reader(null, null, new ParquetOptions().batchSize(1))) {
      for (int row = 0; row < columns; row++) {
        try (Batch batch = reader.next()) {
          long held = 0;
          for (int index = 0; index < columns; index++) {
            BinaryColumn column = (BinaryColumn) batch.column("c" + index);
            assertEquals(index == row ? valueBytes : 1, column.get(0).length);
            held += column.data().length;
          }
          assertTrue(held < 8L * valueBytes, held + " bytes at row " + row);
        }
      }
    }
  }
}
