package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.FallbackReason;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.RemoteFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading through a FileIO that is not local. */
class RemoteFilesIT {
  private static final int ROWS = 20_000;

  private static DataFile file;

  @BeforeAll
  static void write(@TempDir Path directory) throws IOException {
    file = DataFile.wide(directory, ROWS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void shortReadsAreCompleted(boolean vectored) throws IOException {
    RemoteFiles files = new RemoteFiles();
    files.longestRead = 97;
    files.vectored = vectored;
    RoaringBitmap32 selection = RandomSelections.every(1700, ROWS);
    long before = fileSystemFallbacks();
    FileRead.assertRows(
        file.written(file.type, selection), file.read().select(selection).through(files).rows());
    assertEquals(0, files.openStreams.get());
    assertEquals(before, fileSystemFallbacks());
  }

  @Test
  void decodingThreadsLeaveIoToTheCaller() throws IOException {
    RemoteFiles files = new RemoteFiles();
    FileRead read = file.read().option("rowsift.threads", 4).through(files);
    FileRead.assertRows(file.written(file.type, null), read.rows());
    assertEquals(Collections.singleton(Thread.currentThread()), files.callers);
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void passingFailureOfAnyReadCostsNoRowInAnyMode(boolean vectored, boolean unchecked)
      throws IOException {
    Map<Long, List<Object>> rows = narrowRead().mode("off").rows();
    long before = fileSystemFallbacks();
    int reads = countReads(vectored);
    for (int failing = 0; failing < reads; failing++) {
      for (String mode : new String[] {"on", "required"}) {
        RemoteFiles files = failingAt(failing, vectored);
        files.failure = unchecked ? new IllegalStateException("reset") : new IOException("reset");
        Map<Long, List<Object>> read = narrowRead().mode(mode).through(files).rows();
        // Paimon prunes less if it cannot read a page index, and carries on.
        assertTrue(read.entrySet().containsAll(rows.entrySet()), "read " + failing);
        assertEquals(0, files.openStreams.get());
      }
    }
    assertTrue(fileSystemFallbacks() - before > reads, "most failures are handed over");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lastingFailureIsThrownByPaimonsReader(boolean vectored) throws IOException {
    for (int failing = countReads(vectored) - 1; failing >= 0; failing--) {
      RemoteFiles files = failingAt(failing, vectored);
      files.failure = new IOException("reset");
      files.keepsFailing = true;
      Exception thrown = assertThrows(Exception.class, narrowRead().through(files)::rows);
      assertSame(files.failure, rootCause(thrown));
      for (Throwable cause = thrown; cause != files.failure; cause = cause.getCause()) {
        assertFalse(cause.getStackTrace()[0].getClassName().startsWith("dev.rowsift"));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void errorOfAnyReadStaysThatError(boolean vectored) throws IOException {
    for (int failing = countReads(vectored) - 1; failing >= 0; failing--) {
      RemoteFiles files = failingAt(failing, vectored);
      files.failure = new StackOverflowError();
      assertSame(
          files.failure, assertThrows(Error.class, narrowRead().mode("on").through(files)::rows));
    }
  }

  private static FileRead narrowRead() {
    return file.read()
        .as(file.type.project("id", "note"))
        .select(RandomSelections.every(3000, ROWS))
        .where(new PredicateBuilder(file.type).greaterThan(0, 1000L));
  }

  private static RemoteFiles failingAt(int read, boolean vectored) {
    RemoteFiles files = new RemoteFiles();
    files.vectored = vectored;
    files.failingRead = read;
    return files;
  }

  private static int countReads(boolean vectored) throws IOException {
    RemoteFiles sound = failingAt(-1, vectored);
    narrowRead().through(sound).rows();
    return sound.reads.get();
  }

  private static long fileSystemFallbacks() {
    return RowsiftPaimon.fallbacks().getOrDefault(FallbackReason.FILE_SYSTEM, 0L);
  }

  private static Throwable rootCause(Throwable thrown) {
    return thrown.getCause() == null ? thrown : rootCause(thrown.getCause());
  }

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void makesNoMoreRequestsThanStock(int seed) throws IOException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    List<String> columns = new ArrayList<>(file.type.getFieldNames());
    columns.removeIf(name -> !name.equals("id") && random.nextBoolean());
    FileRead read = file.read().as(file.type.project(columns));
    read.option("rowsift.threads", 1 + random.nextInt(2));
    if (seed % 4 == 1) {
      read.select(RandomSelections.below(ROWS, random));
    } else if (seed % 4 == 2) {
      read.select(RandomSelections.every(1 + random.nextInt(ROWS / 2), ROWS));
    }
    if (seed % 3 == 0) {
      read.where(new PredicateBuilder(file.type).greaterThan(0, (long) random.nextInt(ROWS)));
    }
    RemoteFiles stock = new RemoteFiles();
    RemoteFiles ours = new RemoteFiles();
    FileRead.assertRows(
        read.mode("off").through(stock).rows(), read.mode("required").through(ours).rows());
    assertTrue(
        ours.requests.get() <= stock.requests.get(), ours.requests + " against " + stock.requests);
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0, 777, 12_345, ROWS - 1})
  void readsNoPageThatStockPrunes(long id) throws IOException {
    PredicateBuilder is = new PredicateBuilder(file.type);
    FileRead read = file.read().where(PredicateBuilder.or(is.equal(0, id), is.equal(0, id * 2)));
    RemoteFiles stock = new RemoteFiles();
    RemoteFiles ours = new RemoteFiles();
    Map<Long, List<Object>> rows = read.mode("off").through(stock).rows();
    assertTrue(rows.size() < ROWS / 10, "stock prunes");
    FileRead.assertRows(rows, read.mode("required").through(ours).rows());
    ours.touched.andNot(stock.touched);
    assertEquals(0, ours.touched.get(0, endOfPages()).cardinality(), "bytes that stock skips");
  }

  private static int endOfPages() throws IOException {
    RemoteFiles files = new RemoteFiles();
    file.read().mode("off").through(files).rows();
    // A full read passes over the page indexes, which follow the last page.
    return files.touched.nextClearBit("PAR1".length());
  }
}
