package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsTest {
  private static ParquetReader open(String name, ParquetOptions options) throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.file(name))) {
      return file.reader(null, null, options);
    }
  }

  @Test
  void everyTypeHasItsName() throws IOException {
    String expected =
        "NULL;BOOLEAN;INT8;INT16;INT32;INT64;UINT8;UINT16;UINT32;UINT64;FLOAT16;FLOAT32;FLOAT64;"
            + "DECIMAL(9, 2);DECIMAL(18, 0);DECIMAL(38, 10);DECIMAL(60, 5);DATE;"
            + "TIME(MILLISECONDS);TIME(MICROSECONDS);TIME(NANOSECONDS);TIMESTAMP(MILLISECONDS);"
            + "TIMESTAMP(MICROSECONDS, UTC);TIMESTAMP(NANOSECONDS);STRING;BINARY;FIXED_BINARY(3);"
            + "LIST[element: LIST[element: BOOLEAN]];MAP[key: STRING NOT NULL, value: INT32];"
            + "STRUCT[a: INT16, b: LIST[element: STRUCT[c: STRING]]]";
    try (ParquetFile file = ParquetFile.open(Inputs.file("types.parquet"))) {
      assertEquals(
          asList(expected.split(";")),
          file.schema().stream().map(f -> f.toString().split(": ", 2)[1]).collect(toList()));
      assertEquals(
          asList(PhysicalType.values()).subList(0, 3),
          IntStream.of(1, 2, 5)
              .mapToObj(file.schema()::get)
              .map(field -> field.physicalType().get())
              .collect(toList()));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 8192, 1", "1, 64, 1", "0.5, 7, 1", "0.02, 1, 1", "0.9, 100, 3"})
  void everyTypeGivesTheValuesThatWereWritten(double share, int batchSize, int threads)
      throws IOException {
    List<String> written = Files.readAllLines(Inputs.file("types.txt"));
    Random random = new Random(5);
    long[] rows = LongStream.range(0, 1000).filter(row -> random.nextDouble() < share).toArray();
    ParquetOptions options = new ParquetOptions().batchSize(batchSize).threads(threads);
    try (ParquetFile file = ParquetFile.open(Inputs.file("types.parquet"));
        Selection include = Selection.fromPositions(rows)) {
      assertEquals(
          LongStream.of(rows).mapToObj(row -> written.get((int) row)).collect(toList()),
          Values.drain(file.reader(include, null, options)));
    }
  }

  @Test
  void theArraysAreLaidOutAsArrowLaysThemOut() throws IOException {
    try (ParquetReader reader = open("ten-rows.parquet", new ParquetOptions().batchSize(4))) {
      reader.next().close();
      reader.next().close();
      reader.setBatchSize(2);
      Batch batch = reader.next();
      LongColumn ids = (LongColumn) batch.column("id");
      assertArrayEquals(new long[] {8, 9}, Arrays.copyOf(ids.values(), ids.size()));
      assertNull(ids.validity());
      assertArrayEquals(
          new int[] {0, 5, 10}, Arrays.copyOf(((BinaryColumn) batch.column(1)).offsets(), 3));
      assertArrayEquals(
          new int[] {0, 0, 1}, Arrays.copyOf(((ListColumn) batch.column(3)).offsets(), 3));
      assertThrows(IndexOutOfBoundsException.class, () -> ids.get(2));
      assertThrows(IndexOutOfBoundsException.class, () -> ids.isNull(-1));
      assertFails(IllegalArgumentException.class, "absent", () -> batch.column("absent"));
    }
    try (ParquetReader reader = open("ten-rows.parquet", new ParquetOptions())) {
      DoubleColumn scores = (DoubleColumn) reader.next().column("score");
      assertEquals(1, scores.nullCount());
      assertEquals(0b11_1111_1110, scores.validity()[0] & 0b11_1111_1111);
      assertEquals(0.0, scores.get(0));
    }
  }

  @Test
  void arraysAreFilledAgainOnlyAfterTheirBatchIsClosed() throws IOException {
    ParquetReader reader = open("ten-rows.parquet", new ParquetOptions().batchSize(2));
    Batch kept = reader.next();
    Batch closed = reader.next();
    LongColumn stale = (LongColumn) closed.column(0);
    assertNotSame(((LongColumn) kept.column(0)).values(), stale.values());
    closed.close();
    assertThrows(IllegalStateException.class, () -> closed.column(0));

    Batch third = reader.next();
    assertSame(stale.values(), ((LongColumn) third.column(0)).values());
    closed.close();
    reader.next();
    reader.close();
    assertEquals(Values.expectedRows(LongStream.of(0, 1)), Values.rows(kept, 4));
    assertEquals(Values.expectedRows(LongStream.of(4, 5)), Values.rows(third, 4));
    assertEquals(4, stale.get(0));
  }

  private static List<String> oddValues(ParquetOptions options) throws IOException {
    return Values.drain(open("odd-values.parquet", options));
  }

  @Test
  void int96InTheYear9999IsRightOrAnError() throws IOException {
    long millis = Instant.parse("9999-12-31T00:00:00Z").toEpochMilli();
    ParquetOptions late = new ParquetOptions().column("late");
    Failures.assertMentions(
        "INT96", assertThrows(Exception.class, () -> oddValues(late)).getMessage());
    assertEquals(singletonList(millis + ""), oddValues(late.int96(Int96.MILLIS)));
    assertEquals(singletonList(millis + "000"), oddValues(late.int96(Int96.MICROS)));
    // No nanoseconds of the Julian day 5,373,484.
    assertEquals(singletonList("00000000000000002cfe5100"), oddValues(late.int96(Int96.RAW)));
  }

  @Test
  void aNullKeyOfAMapIsANullInItsKeys() throws IOException {
    ParquetReader reader = open("null-key.parquet", new ParquetOptions());
    assertEquals(Arrays.asList("[1=10, null=20]", "[3=30]"), Values.drain(reader));
  }

  @Test
  void aStringThatIsNotUtf8IsReadAsBinaryOnRequest() throws IOException {
    ParquetOptions text = new ParquetOptions().column("text");
    assertFails(CorruptDataException.class, "UTF-8", () -> oddValues(text));
    assertEquals(singletonList("c1"), oddValues(text.stringsAsBinary(true)));
  }
}
