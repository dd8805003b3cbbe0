package dev.rowsift.examples;

import dev.rowsift.Batch;
import dev.rowsift.BinaryColumn;
import dev.rowsift.Counter;
import dev.rowsift.LongColumn;
import dev.rowsift.ParquetFile;
import dev.rowsift.ParquetOptions;
import dev.rowsift.ParquetReader;
import dev.rowsift.Selection;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Reads the rows of the sample file that an index hit and that are not deleted. */
public final class ReadRows {
  private ReadRows() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length != 1) {
      throw new IllegalArgumentException("usage: ReadRows SAMPLE.parquet");
    }
    Path path = Paths.get(arguments[0]);
    read(ParquetFile.open(path));
    System.out.println("The same, through a file system of the host's:");
    read(ParquetFile.open(new StreamSource(path)));
  }

  private static void read(ParquetFile opened) throws IOException {
    ParquetOptions options = new ParquetOptions().column("name").positionColumn("position");
    try (ParquetFile file = opened;
        Selection hits = Selection.fromPositions(7, 8, 31_337, 99_999);
        Selection deleted = Selection.fromPositions(8);
        ParquetReader reader = file.reader(hits, deleted, options)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        BinaryColumn names = (BinaryColumn) batch.column("name");
        LongColumn positions = (LongColumn) batch.column("position");
        for (int row = 0; row < batch.rows(); row++) {
          System.out.println("  position " + positions.get(row) + ": " + names.getString(row));
        }
        batch.close();
      }
      System.out.printf(
          "Read %d pages and skipped %d.%n",
          reader.counter(Counter.PAGES_READ), reader.counter(Counter.PAGES_SKIPPED));
    }
  }
}
