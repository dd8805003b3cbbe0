package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;

/** Runs out of heap, which must be 32 MiB, and out of stack, in the middle of calls. */
final class ExhaustionScenario {
  private ExhaustionScenario() {}

  public static void main(String[] arguments) throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.file("zeros.parquet"));
        ParquetReader reader = file.reader(null, null, new ParquetOptions().batchSize(1 << 23))) {
      assertOutOfMemory(reader);
      // Going on would drop the rows of that batch.
      assertFails(LimitExceededException.class, "heap", reader::next);
      assertFails(LimitExceededException.class, "heap", () -> reader.skip(1));
    }
    assertEquals(0, Rowsift.liveNativeBytes());

    ArraySource source = new ArraySource(Inputs.file("ten-rows.parquet"));
    source.hook = requests -> ParquetFile.open(source).close();
    assertThrows(StackOverflowError.class, () -> ParquetFile.open(source));
    assertEquals(0, Rowsift.liveNativeBytes());
    System.out.println("survived");
  }

  /** JUnit's own assertions let this error pass. */
  private static void assertOutOfMemory(ParquetReader reader) throws IOException {
    try {
      reader.next();
    } catch (OutOfMemoryError expected) {
      return;
    }
    throw new AssertionError("the batch fitted the heap");
  }
}
