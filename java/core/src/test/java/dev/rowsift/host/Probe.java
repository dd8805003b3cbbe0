package dev.rowsift.host;

import dev.rowsift.BinaryColumn;
import dev.rowsift.ByteSource;
import dev.rowsift.CorruptDataException;
import dev.rowsift.ParquetFile;
import dev.rowsift.ParquetOptions;
import dev.rowsift.ParquetReader;
import dev.rowsift.Rowsift;
import dev.rowsift.Selection;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Paths;
import java.util.concurrent.Callable;

/** A host that takes each way across the boundary: a call, a callback and an exception. */
public final class Probe implements Callable<String> {
  /** What a host whose library works prints. */
  public static final String WORKS = "read row-7, refused an empty file";

  public static void main(String[] arguments) throws IOException {
    System.out.println(new Probe().call());
  }

  @Override
  public String call() throws IOException {
    if (Rowsift.isAvailable()) {
      return "read " + read() + ", " + openEmptyFile();
    }
    try {
      return "loaded after all: " + Selection.fromPositions(7);
    } catch (UnsatisfiedLinkError e) {
      String reason = Rowsift.loadFailure().get().getMessage();
      return reason.equals(e.getMessage()) ? "unavailable: " + reason : "two reasons";
    }
  }

  private static String read() throws IOException {
    String files = System.getProperty("rowsift.test.files");
    try (FileChannel channel = FileChannel.open(Paths.get(files, "ten-rows.parquet"));
        ParquetFile file = ParquetFile.open(ByteSource.of(channel));
        ParquetReader reader =
            file.reader(Selection.fromPositions(7), null, new ParquetOptions())) {
      // The selection is left open on purpose: that must not keep a class loader alive.
      return ((BinaryColumn) reader.next().column("name")).getString(0);
    }
  }

  private static String openEmptyFile() throws IOException {
    try {
      return "opened " + ParquetFile.open(new byte[0]);
    } catch (CorruptDataException e) {
      return "refused an empty file";
    }
  }
}
