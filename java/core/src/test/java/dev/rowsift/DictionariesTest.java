package dev.rowsift;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DictionariesTest {
  private static final int STRINGS = 24;

  private static ParquetReader open(String name, Selection rows, int batchSize) throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.file(name))) {
      return file.reader(rows, null, new ParquetOptions().dictionaries(true).batchSize(batchSize));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 8192", "1, 1", "0.9, 64", "0.5, 7", "0.02, 1"})
  void valuesAtAnyDepthAreThoseThatWereWritten(double share, int batchSize) throws IOException {
    List<String> written = Files.readAllLines(Inputs.file("types.txt"));
    Random random = new Random(6);
    long[] rows = LongStream.range(0, 1000).filter(row -> random.nextDouble() < share).toArray();
    try (Selection include = Selection.fromPositions(rows)) {
      assertEquals(
          LongStream.of(rows).mapToObj(row -> written.get((int) row)).collect(toList()),
          Values.drain(open("types.parquet", include, batchSize)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50})
  void storedDictionaryIsCopiedOnceAndNeverOverwritten(int step) throws IOException {
    // A scan shares the dictionary of each row group, and a lookup copies what it names.
    Map<BinaryColumn, List<String>> seen = new LinkedHashMap<>();
    int values = 0;
    long[] rows = LongStream.range(0, 1000).filter(row -> row % step == 0).toArray();
    try (Selection include = Selection.fromPositions(rows);
        ParquetReader reader = open("types.parquet", include, 1)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        DictionaryColumn column = (DictionaryColumn) batch.column(STRINGS);
        if (column.isNull(0)) {
          assertEquals("", column.getString(0));
        } else {
          values++;
          assertTrue(column.isLasting());
          assertEquals(step > 1, column.codes() == null);
          seen.computeIfAbsent(column.dictionary(), DictionariesTest::entries);
        }
        batch.close();
      }
    }
    assertEquals(step == 1 ? 3 : values, seen.size());
    seen.forEach((dictionary, entries) -> assertEquals(entries, entries(dictionary)));
  }

  private static List<String> entries(BinaryColumn dictionary) {
    return IntStream.range(0, dictionary.size()).mapToObj(dictionary::getString).collect(toList());
  }

  @Test
  void plainPagesStillReuseTheirArrays() throws IOException {
    List<byte[]> arrays = new ArrayList<>();
    try (ParquetReader reader = open("ten-rows.parquet", null, 2)) {
      for (int first = 0; first < 4; first += 2) {
        try (Batch batch = reader.next()) {
          DictionaryColumn names = (DictionaryColumn) batch.column("name");
          assertNull(names.codes());
          assertFalse(names.isLasting());
          assertEquals("row-" + (first + 1), names.getString(1));
          assertThrows(IndexOutOfBoundsException.class, () -> names.get(2));
          arrays.add(names.dictionary().data());
        }
      }
    }
    assertSame(arrays.get(0), arrays.get(1));
  }
}
