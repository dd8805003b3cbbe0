package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.host.Probe;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/** Makes the first use of the library under the named hardship, and a later one without it. */
final class FirstUseScenario {
  private FirstUseScenario() {}

  public static void main(String[] arguments) throws Exception {
    // The JDK initializes classes of its own when it first reads from the jar.
    Class.forName("dev.rowsift.Range");
    File rows = new File(System.getProperty("rowsift.test.files"), "ten-rows.parquet");
    Path path = rows.toPath();
    StackEnd.Work use =
        () -> {
          ParquetFile file = ParquetFile.open(path);
          file.reader(null, null, new ParquetOptions().batchSize(3)).next();
          Selection.fromPositions(7).reader().nextLong();
        };
    switch (arguments[0]) {
      case "interrupt":
        Thread.currentThread().interrupt();
        use.run();
        assertTrue(Thread.interrupted());
        break;
      case "directory":
        withAFileInPlaceOfTheDirectory();
        break;
      case "stack":
        StackEnd.approach(1, use);
        break;
      case "small-stack":
        Thread small = new Thread(null, Rowsift::isAvailable, "small", 192 << 10);
        small.setUncaughtExceptionHandler((thread, thrown) -> Runtime.getRuntime().halt(1));
        small.start();
        small.join();
        break;
      default:
        withAFullHeap(use);
    }
    assertEquals(Probe.WORKS, new Probe().call());
    System.out.println("loaded");
  }

  private static void withAFileInPlaceOfTheDirectory() throws IOException {
    File directory = new File(System.getProperty("rowsift.tmpdir"));
    assertTrue(directory.createNewFile());
    assertFalse(Rowsift.isAvailable());
    assertTrue(Rowsift.loadFailure().isPresent());
    assertTrue(directory.delete());
    assertFalse(Rowsift.loadFailure().isPresent());
  }

  private static void withAFullHeap(StackEnd.Work use) throws Exception {
    FullHeap heap = new FullHeap();
    heap.fill();
    for (int failures = 0; ; failures++) {
      try {
        use.run();
        heap.release(Integer.MAX_VALUE);
        assertTrue(failures > 0);
        return;
      } catch (OutOfMemoryError expected) {
        heap.release(4096);
      }
    }
  }
}
