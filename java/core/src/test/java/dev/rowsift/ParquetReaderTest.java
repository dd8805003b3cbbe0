package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetReaderTest {
  private static final String TEN = "ten-rows.parquet";
  private static final String ROWS = "rows.parquet";

  private static ParquetOptions options() {
    return new ParquetOptions();
  }

  private static long[] of(long... positions) {
    return positions;
  }

  private static ParquetReader open(
      String name, long[] include, long[] exclude, ParquetOptions options) throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.file(name));
        Selection included = include == null ? null : Selection.fromPositions(include);
        Selection excluded = exclude == null ? null : Selection.fromPositions(exclude)) {
      return file.reader(included, excluded, options);
    }
  }

  /** The positions of the rows that are read, each checked against its row's id. */
  private static long[] read(String name, long[] include, long[] exclude, ParquetOptions options)
      throws IOException {
    LongStream.Builder positions = LongStream.builder();
    options.column("id").positionColumn("at");
    for (String row : Values.drain(open(name, include, exclude, options))) {
      String[] cells = row.split("\\|");
      assertEquals(cells[0], cells[1]);
      positions.add(Long.parseLong(cells[1]));
    }
    return positions.build().toArray();
  }

  @Test
  void rowsAreThoseIncludedAndNotExcluded() throws IOException {
    assertArrayEquals(of(2, 5), read(TEN, of(2, 4, 5), of(4), options()));
    assertEquals(9, read(TEN, null, of(3), options().batchSize(2)).length);
    assertArrayEquals(of(3), read(TEN, of(3), null, options().batchSize(2)));
    assertArrayEquals(of(), read(TEN, of(), null, options().batchSize(2)));
    assertEquals(10, read(TEN, null, null, options().batchSize(2)).length);
    assertArrayEquals(of(2760), read(ROWS, of(2760), null, options().batchSize(2048)));
  }

  @Test
  void aLimitCountsAfterExclusion() throws IOException {
    assertArrayEquals(of(3, 4, 5), read(TEN, null, of(0, 1, 2), options().limit(3)));
  }

  @Test
  void aSplitKeepsThePositionsOfTheFile() throws IOException {
    String name = "two-groups.parquet";
    try (ParquetFile file = ParquetFile.open(Inputs.file(name))) {
      RowGroup second = file.rowGroups().get(1);
      assertArrayEquals(
          LongStream.range(100, 199).toArray(),
          read(name, null, of(199), options().split(second.offset(), second.bytes())));
    }
  }

  @Test
  void splitsOfOneRowGroupGiveEachRowOnce() throws IOException {
    long length = Files.size(Inputs.file(TEN)) / 4 + 1;
    LongStream.Builder all = LongStream.builder();
    for (int split = 0; split < 4; split++) {
      LongStream.of(read(TEN, null, null, options().split(split * length, length))).forEach(all);
    }
    assertArrayEquals(LongStream.range(0, 10).toArray(), all.build().toArray());
  }

  @Test
  void aProjectionKeepsTheCallersOrder() throws IOException {
    ParquetOptions some = options().column("tags", "element").fieldId(2).column("id");
    assertEquals(singletonList("[0, 1]|row-6|6"), Values.drain(open(TEN, of(6), null, some)));
    assertEquals(asList("", ""), Values.drain(open(TEN, of(6, 7), null, options().noColumns())));
  }

  @Test
  void aFieldKeepsThePlaceWhereItWasFirstAdded() throws IOException {
    ParquetOptions options = options().column("score").noColumns().column("name").fieldId(1);
    options.column("name").column("id").limit(5).limit(1);
    assertEquals(singletonList("row-0|0"), Values.drain(open(TEN, null, null, options)));
  }

  @Test
  void whatTheFileLacksIsNamed() {
    Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
    assertFails(wrong, "10", () -> open(TEN, of(10), null, options()));
    assertFails(wrong, "näme😀", () -> open(TEN, null, null, options().column("näme😀")));
    assertFails(wrong, "-77", () -> open(TEN, null, null, options().fieldId(-77)));
  }

  @Test
  void aWrongOptionIsRefusedAndLeavesTheOthers() throws IOException {
    ParquetOptions options = options().limit(1);
    assertThrows(IllegalArgumentException.class, () -> options.batchSize(0));
    assertThrows(IllegalArgumentException.class, () -> options.threads(0));
    assertThrows(IllegalArgumentException.class, () -> options.limit(-1));
    assertThrows(IllegalArgumentException.class, () -> options.split(0, -1));
    assertThrows(NullPointerException.class, () -> options.column("tags", null));
    assertArrayEquals(of(0), read(TEN, null, null, options));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void mixedNextAndSkipGiveTheSelectedRows(int threads) throws IOException {
    Random random = new Random(7);
    for (double share : new double[] {0.0005, 0.02, 0.5, 1}) {
      long[] rows =
          LongStream.range(0, Inputs.ROWS).filter(n -> random.nextDouble() < share).toArray();
      try (ParquetReader reader = open(ROWS, rows, null, options().threads(threads))) {
        for (int at = 0; at < rows.length; ) {
          int amount = 1 + random.nextInt(rows.length / 20);
          if (random.nextBoolean()) {
            assertEquals(Math.min(amount, rows.length - at), reader.skip(amount));
            at += amount;
            continue;
          }
          reader.setBatchSize(amount);
          try (Batch batch = reader.next()) {
            assertTrue(batch.rows() > 0 && batch.rows() <= amount);
            LongStream expected = Arrays.stream(rows, at, at + batch.rows());
            assertEquals(Values.expectedRows(expected), Values.rows(batch, 4));
            at += batch.rows();
          }
        }
        assertNull(reader.next());
        assertNull(reader.next());
        assertEquals(0, reader.skip(Long.MAX_VALUE));
      }
    }
  }

  @Test
  void countersAndEstimatesAreWhatTheSourceSaw() throws IOException {
    byte[] bytes = Files.readAllBytes(Inputs.rows());
    ArraySource source = new ArraySource(bytes);
    // The footer alone, since a longer tail would hold the offset indexes too.
    int end = bytes.length - 8;
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(end);
    byte[] footer = Arrays.copyOfRange(bytes, end - length, end);
    ParquetOptions exact = options().column("id").column("name").readAhead(0).mergeGap(0);
    try (ParquetFile file = ParquetFile.open(source, footer);
        Selection hits = Selection.fromPositions(500, 2500, 2501);
        ParquetReader reader = file.reader(hits, null, exact)) {
      List<ReadRequest> seen = new ArrayList<>();
      source.hook = seen::addAll;
      long estimate = reader.estimate(Counter.BYTES_READ);
      assertTrue(reader.counter(Counter.INDEX_BYTES) > 0);
      assertEquals(
          seen.stream().mapToLong(ReadRequest::length).sum(), reader.counter(Counter.INDEX_BYTES));
      seen.clear();
      AtomicLong calls = new AtomicLong();
      source.hook =
          requests -> {
            calls.incrementAndGet();
            seen.addAll(requests);
          };
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        batch.close();
      }
      assertEquals(estimate, seen.stream().mapToLong(ReadRequest::length).sum());
      assertEquals(estimate, reader.counter(Counter.BYTES_READ));
      assertEquals(seen.size(), reader.counter(Counter.REQUESTS));
      assertEquals(calls.get(), reader.counter(Counter.ROUND_TRIPS));
      assertEquals(3, reader.counter(Counter.ROWS));
      assertEquals(2 * 2, reader.counter(Counter.PAGES_READ));
      assertEquals(2 * 23, reader.counter(Counter.PAGES_SKIPPED));
      assertTrue(reader.counter(Counter.PEAK_MEMORY) >= 1000 * Long.BYTES / 2);
    }
  }

  @Test
  void anOffsetIndexIsLeftUnreadOnRequest() throws IOException {
    ParquetOptions options = options().column("id");
    for (boolean ignored : new boolean[] {true, false}) {
      try (ParquetReader reader = open(ROWS, of(2500), null, options.ignoreOffsetIndex(ignored))) {
        // Only an index tells beforehand that one page of 1,000 longs is enough.
        assertEquals(ignored, reader.estimate(Counter.BYTES_READ) > 1000 * Long.BYTES);
        assertEquals(singletonList("2500"), Values.drain(reader));
      }
    }
  }

  @Test
  void aReadThatCannotFitItsMemoryLimitFails() {
    assertFails(
        LimitExceededException.class,
        "memory",
        () -> read(ROWS, null, null, options().memoryLimit(100)));
  }

  @Test
  void aChecksumFindsDamageOnRequest() throws IOException {
    byte[] bytes = Files.readAllBytes(Inputs.file(TEN));
    try (ParquetFile intact = ParquetFile.open(bytes)) {
      RowGroup group = intact.rowGroups().get(0);
      bytes[(int) (group.offset() + group.bytes() - 1)] ^= 1;
    }
    try (ParquetFile file = ParquetFile.open(bytes);
        ParquetReader reader = file.reader(null, null, options().verifyChecksums(true))) {
      assertFails(CorruptDataException.class, "checksum", reader::next);
      assertFails(CorruptDataException.class, "checksum", () -> reader.skip(1));
    }
  }
}
