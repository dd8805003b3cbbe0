package consumer;

import dev.rowsift.Batch;
import dev.rowsift.BinaryColumn;
import dev.rowsift.BitmapFormat;
import dev.rowsift.LongColumn;
import dev.rowsift.ParquetFile;
import dev.rowsift.ParquetOptions;
import dev.rowsift.ParquetReader;
import dev.rowsift.Range;
import dev.rowsift.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Prints a stored bitmap's ranges, then the rows that it names. */
public final class Main {
  private Main() {}

  /** Takes the paths of the bitmap and of the Parquet file. */
  public static void main(String[] args) throws IOException {
    byte[] bitmap = Files.readAllBytes(Paths.get(args[0]));
    try (Selection rows = Selection.fromBitmap(bitmap, BitmapFormat.ROARING32);
        ParquetFile file = ParquetFile.open(Paths.get(args[1]));
        ParquetReader reader = file.reader(rows, null, new ParquetOptions())) {
      for (Range range : rows.ranges()) {
        System.out.println(range.first() + ".." + range.last());
      }
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        print(batch);
        batch.close();
      }
    }
  }

  private static void print(Batch batch) {
    LongColumn ids = (LongColumn) batch.column("id");
    BinaryColumn names = (BinaryColumn) batch.column("name");
    for (int i = 0; i < batch.rows(); i++) {
      System.out.println(ids.get(i) + " " + names.getString(i));
    }
  }
}
