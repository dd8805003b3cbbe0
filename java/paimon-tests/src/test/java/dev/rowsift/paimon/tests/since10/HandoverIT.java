package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.FallbackReason;
import dev.rowsift.paimon.Faults;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.RowsiftReadError;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.RemoteFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Paimon's reader takes one file over wherever rowsift fails. */
class HandoverIT {
  private static final int ROWS = 6000;
  private static final int BATCH = 400;

  private static DataFile file;

  @BeforeAll
  static void write(@TempDir Path directory) throws IOException {
    file = DataFile.wide(directory, ROWS);
  }

  private static FileRead read() {
    return file.read().option("read.batch-size", BATCH).mode("on");
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void noRowIsLostOrRepeated(boolean selected, boolean filtered) throws Exception {
    RemoteFiles files = new RemoteFiles();
    FileRead read = read().as(file.type.project("tags", "id", "note")).through(files);
    if (selected) {
      // Some pages hold no selected row, and the others hold rows that are not selected.
      read.select(
          RoaringBitmap32.bitmapOf(
              IntStream.range(0, ROWS).filter(i -> i % 3 > 0 && i / 1100 != 1).toArray()));
    }
    if (filtered) {
      PredicateBuilder is = new PredicateBuilder(file.type);
      read.where(PredicateBuilder.or(is.between(0, 700L, 2800L), is.greaterThan(0, 4700L)));
    }
    Map<Long, List<Object>> stock = read.mode("off").rows();
    assertEquals(selected || filtered, stock.size() < ROWS);
    read.mode("on");
    for (Faults.Kind kind : Faults.KINDS) {
      int steps =
          Faults.atEveryStep(
              Collections.singletonList(kind), 1, () -> FileRead.assertRows(stock, read.rows()));
      assertTrue(steps >= 2 + stock.size() / BATCH, steps + " steps");
    }
    assertEquals(0, files.openStreams.get());
  }

  @Test
  void everyBatchNamesItsFileAndHasRows() throws Exception {
    FileRead read = read().select(RandomSelections.every(5, ROWS)).option("rowsift.threads", 2);
    Faults.atEveryStep(
        Faults.KINDS,
        1,
        () -> {
          try (FileRecordReader<InternalRow> reader = read.open()) {
            for (FileRecordIterator<InternalRow> batch = reader.readBatch();
                batch != null;
                batch = reader.readBatch()) {
              assertEquals(read.filePath(), batch.filePath());
              InternalRow row = batch.next();
              do {
                assertEquals(batch.returnedPosition(), row.getLong(0));
                row = batch.next();
              } while (row != null);
              batch.releaseBatch();
            }
          }
        });
  }

  @ParameterizedTest
  @EnumSource(Faults.Kind.class)
  void requiredAndVerifyRefuseToHandOver(Faults.Kind kind) throws Exception {
    Map<FallbackReason, Long> before = RowsiftPaimon.fallbacks();
    RemoteFiles files = new RemoteFiles();
    for (String mode : Arrays.asList("required", "verify")) {
      for (int step : new int[] {0, 1, 3}) {
        Throwable failure = kind.create();
        FileRead read = read().mode(mode).through(files);
        RowsiftReadError error =
            assertThrows(
                RowsiftReadError.class, () -> new Faults(step, failure).during(read::rows));
        assertSame(failure, error.getCause());
        assertTrue(error.getMessage().contains("wide.parquet (" + kind.reason), error.getMessage());
      }
    }
    assertEquals(before, RowsiftPaimon.fallbacks());
    assertEquals(0, files.openStreams.get());
  }

  static Stream<Error> errors() {
    return Stream.of(new StackOverflowError(), new OutOfMemoryError());
  }

  @ParameterizedTest
  @MethodSource("errors")
  void errorOfTheJvmStaysThatError(Error error) {
    RemoteFiles files = new RemoteFiles();
    for (String mode : Arrays.asList("on", "required", "verify")) {
      FileRead read = read().mode(mode).through(files);
      for (Throwable thrown :
          Arrays.asList(error, new IOException(new ExecutionException(error)))) {
        for (int step : new int[] {0, 1, 3}) {
          assertSame(
              error, assertThrows(Error.class, () -> new Faults(step, thrown).during(read::rows)));
        }
      }
    }
    assertEquals(0, files.openStreams.get());
  }

  @Test
  void callerThatOutlivesAnErrorStillGetsEveryRow() throws Exception {
    FileRecordReader<InternalRow> reader = read().open();
    Faults overflow = new Faults(1, new StackOverflowError());
    assertThrows(StackOverflowError.class, () -> overflow.during(reader::readBatch));
    FileRead.assertRows(
        file.written(file.type, null), FileRead.drain(reader, file.type, batch -> batch));
  }

  @Test
  void closedReaderHandsNothingOver() throws IOException {
    Map<FallbackReason, Long> before = RowsiftPaimon.fallbacks();
    RemoteFiles files = new RemoteFiles();
    FileRecordReader<InternalRow> reader = read().through(files).open();
    reader.close();
    assertThrows(IOException.class, reader::readBatch);
    assertEquals(before, RowsiftPaimon.fallbacks());
    assertEquals(0, files.openStreams.get());
  }

  @Test
  void fileThatIsDeletedBeforeTheHandoverDoesNotPassForEnded(@TempDir Path other) throws Exception {
    DataFile doomed = DataFile.wide(other, 10);
    try (FileRecordReader<InternalRow> reader = doomed.read().mode("on").open()) {
      Files.delete(doomed.path);
      Faults limit = new Faults(1, Faults.Kind.LIMIT.create());
      assertThrows(RowsiftReadError.class, () -> limit.during(reader::readBatch));
    }
  }

  @Test
  void interruptThatTheStreamTookIsRestored() throws IOException {
    RemoteFiles files = new RemoteFiles();
    files.failingRead = 0;
    files.failure = new IOException(new InterruptedException());
    assertFalse(Thread.currentThread().isInterrupted());
    try {
      read().through(files).open().close();
    } finally {
      assertTrue(Thread.interrupted());
    }
  }

  @Test
  void verifyFollowsASelection() throws IOException {
    RoaringBitmap32 selection = RandomSelections.every(7, ROWS);
    FileRead.assertRows(
        file.written(file.type, selection), read().mode("verify").select(selection).rows());
  }
}
