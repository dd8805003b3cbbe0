package dev.rowsift.host;

import dev.rowsift.Batch;
import dev.rowsift.ParquetFile;
import dev.rowsift.ParquetOptions;
import dev.rowsift.ParquetReader;
import dev.rowsift.Rowsift;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.Callable;

/** Reads a file with two threads, and leaves a second reader open with its thread running. */
public final class Job implements Callable<Long> {
  private static ParquetReader forgotten;

  /** Returns how many jobs' worth of native bytes were left in this copy of the library. */
  @Override
  public Long call() throws IOException {
    long inherited = Rowsift.liveNativeBytes();
    Path path = Paths.get(System.getProperty("rowsift.test.files"), "rows.parquet");
    ParquetOptions options = new ParquetOptions().threads(2);
    long rows = 0;
    try (ParquetFile file = ParquetFile.open(Files.readAllBytes(path));
        ParquetReader reader = file.reader(null, null, options)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        rows += batch.rows();
        batch.close();
      }
      forgotten = file.reader(null, null, options);
      forgotten.next();
    }
    if (rows != 100_000) {
      throw new AssertionError(rows + " rows");
    }
    return Math.round(inherited / (double) (Rowsift.liveNativeBytes() - inherited));
  }
}
