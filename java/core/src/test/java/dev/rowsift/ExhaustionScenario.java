package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs out of heap, which must be 32 MiB, and out of stack, in the middle of calls. */
final class ExhaustionScenario {
  private ExhaustionScenario() {}

  public static void main(String[] arguments) throws Exception {
    try (ParquetFile file = ParquetFile.open(Inputs.file("zeros.parquet"));
        ParquetReader reader = file.reader(null, null, new ParquetOptions().batchSize(1 << 23))) {
      Error error = errorOf(reader::next);
      assertInstanceOf(OutOfMemoryError.class, error);
      // Going on would drop the rows of that batch.
      assertSame(error, errorOf(reader::next));
      assertSame(error, errorOf(() -> reader.skip(1)));
      assertSame(error, errorOf(() -> reader.exportStream(address -> address)));
    }
    assertEquals(0, Rowsift.liveNativeBytes());

    ArraySource source = new ArraySource(Inputs.file("ten-rows.parquet"));
    source.hook = requests -> ParquetFile.open(source).close();
    assertThrows(StackOverflowError.class, () -> ParquetFile.open(source));
    assertEquals(0, Rowsift.liveNativeBytes());

    withNoHeapToAskTheSource();
    withNoStackToAskTheSource();
    withNoStackToWalk();
    System.out.println("survived");
  }

  /** Each batch is a row group, so each is fetched. */
  private static ParquetReader twoFetches(ParquetFile file) throws IOException {
    return file.reader(null, null, new ParquetOptions().column("id").readAhead(0));
  }

  private static void withNoHeapToAskTheSource() throws Exception {
    try (ParquetFile file = ParquetFile.open(new ArraySource(Inputs.file("two-groups.parquet")));
        ParquetReader reader = twoFetches(file)) {
      reader.next().close();
      FullHeap heap = new FullHeap();
      heap.release(0);
      Throwable thrown = null;
      heap.fill();
      try {
        reader.next();
      } catch (Throwable e) {
        thrown = e;
      }
      heap.release(Integer.MAX_VALUE);
      assertInstanceOf(OutOfMemoryError.class, thrown);
      assertSame(thrown, errorOf(reader::next));
    }
  }

  /** Wherever the overflow strikes, the reader goes on from the same row or repeats the error. */
  private static void withNoStackToAskTheSource() throws Exception {
    try (ParquetFile file = ParquetFile.open(new ArraySource(Inputs.file("two-groups.parquet")))) {
      Values.drain(twoFetches(file));
      ParquetReader[] readers = new ParquetReader[2000];
      for (int i = 0; i < readers.length; i++) {
        readers[i] = twoFetches(file);
      }
      Batch[] firsts = new Batch[readers.length];
      int[] used = {0};
      StackEnd.approach(20, () -> firsts[used[0]] = readers[used[0]++].next());
      List<Error> repeated = new ArrayList<>();
      for (int i = 0; i < readers.length; i++) {
        try (ParquetReader reader = readers[i]) {
          assertEquals(firsts[i] == null ? 0 : 100, ((LongColumn) reader.next().column(0)).get(0));
        } catch (StackOverflowError e) {
          repeated.add(e);
        }
      }
      assertFalse(repeated.isEmpty());
    }
  }

  /** The first call for ranges also loads a class, once the library has given them. */
  private static void withNoStackToWalk() throws Exception {
    try (Selection selection = Selection.fromPositions(1, 3, 5)) {
      SelectionReader[] readers = new SelectionReader[5000];
      Arrays.setAll(readers, i -> selection.reader());
      long[] bounds = new long[2];
      int[] counts = new int[readers.length];
      int[] used = {0};
      StackEnd.approach(1, () -> counts[used[0]] = readers[used[0]++].nextRanges(bounds));
      for (int i = 0; i < readers.length; i++) {
        try (SelectionReader reader = readers[i]) {
          assertEquals(counts[i] == 0 ? 1 : 3, reader.nextLong());
        } catch (StackOverflowError repeated) {
          assertEquals(0, counts[i]);
        }
      }
    }
  }

  /** JUnit's own assertions let an {@link OutOfMemoryError} pass. */
  private static Error errorOf(StackEnd.Work call) throws Exception {
    try {
      call.run();
    } catch (Error expected) {
      return expected;
    }
    throw new AssertionError("the call worked");
  }
}
