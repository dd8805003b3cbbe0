package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Takes, the cache, and restored types. */
class LookupTest {
  private static final long[] RANKED = {90_210, 7, 31_337, 7};

  @Test
  void everyTypeComesInTheCallersOrder() throws IOException {
    List<String> lines = Files.readAllLines(Inputs.file("types.txt"));
    long[] positions = new Random(1).longs(3000, 0, lines.size()).toArray();
    List<String> expected =
        LongStream.of(positions).mapToObj(n -> lines.get((int) n)).collect(Collectors.toList());
    try (ParquetFile file = ParquetFile.open(Inputs.file("types.parquet"))) {
      for (boolean dictionaries : new boolean[] {false, true}) {
        ParquetOptions options = new ParquetOptions().batchSize(77).dictionaries(dictionaries);
        assertEquals(expected, Values.drain(file.take(positions, options)));
      }
    }
  }

  @Test
  void aPositionThatTheFileLacksIsNamed() throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.rows())) {
      assertFails(
          IllegalArgumentException.class,
          "100000",
          () -> file.take(new long[] {100_000}, new ParquetOptions()));
      assertThrows(
          IllegalArgumentException.class, () -> file.take(new long[] {-1}, new ParquetOptions()));
    }
  }

  @Test
  void aReopenedFileFindsItsPages() throws IOException {
    Cache cache = new Cache(64 << 20);
    ParquetOptions options = new ParquetOptions().cache(cache);
    long[] misses = new long[2];
    for (int turn = 0; turn < misses.length; turn++) {
      try (ParquetFile opened = ParquetFile.open(Inputs.rows());
          ParquetFile file = opened.withIdentity("rows.parquet, version 1".getBytes(UTF_8))) {
        assertEquals(
            Values.expectedRows(LongStream.of(RANKED)), Values.drain(file.take(RANKED, options)));
      }
      misses[turn] = cache.misses();
    }
    assertEquals(misses[0], misses[1]);
    assertTrue(cache.hits() >= misses[0] && cache.bytes() > 0 && cache.bytes() <= cache.capacity());
    cache.close();
  }

  @Test
  void aReaderOutlivesItsCacheWhichNoOtherCanThenUse() throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.rows())) {
      Cache cache = new Cache(1 << 20);
      ParquetOptions options = new ParquetOptions().cache(cache);
      ParquetReader reader = file.take(RANKED, options);
      cache.close();
      assertEquals(Values.expectedRows(LongStream.of(RANKED)), Values.drain(reader));
      assertFails(IllegalStateException.class, "cache", () -> file.take(RANKED, options));
      assertFails(IllegalStateException.class, "cache", cache::hits);
    }
  }

  @Test
  void typesAreRestoredOnRequest() throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.file("restored.parquet"))) {
      assertEquals(FieldType.INT64, file.schema().get(0).type());
      ParquetReader reader = file.take(new long[] {1, 0}, new ParquetOptions().restoreTypes(true));
      List<Field> fields = reader.schema();
      assertEquals(FieldType.DURATION, fields.get(0).type());
      assertEquals(Optional.of("Asia/Tokyo"), fields.get(1).timeZone());
      assertEquals(OptionalInt.of(2), fields.get(2).listSize());
      assertEquals(Optional.of("arrow.json"), fields.get(3).extension());
      assertEquals(Arrays.asList("null|2|[3, 4]|{}", "5|1|[1, 2]|[]"), Values.drain(reader));
    }
  }
}
