package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftReadError;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.Release;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.JulianFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.TreeMap;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.format.parquet.writer.StreamOutputFile;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.shade.org.apache.parquet.example.data.Group;
import org.apache.paimon.shade.org.apache.parquet.example.data.simple.NanoTime;
import org.apache.paimon.shade.org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetWriter;
import org.apache.paimon.shade.org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageType;
import org.apache.paimon.shade.org.apache.parquet.schema.MessageTypeParser;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Timestamps as Spark stores them, written by parquet-java, and read at every precision. */
class Int96IT {
  private static final int ROWS = 600;
  private static final long NANOS_PER_DAY = 86_400_000_000_000L;
  private static final MessageType STORED =
      MessageTypeParser.parseMessageType(
          "message spark_schema { optional int96 at; optional group all (LIST) {"
              + " repeated group list { optional int96 element; } } }");

  private final TimeZone zone = TimeZone.getDefault();

  @TempDir Path directory;

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(zone);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void valuesAreStocksInAnyZone(boolean dictionary) throws IOException {
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
    // Before 1.3, Paimon's reader throws for negative nanoseconds.
    List<NanoTime> times = times(!Release.isBefore("1.3"));
    DataFile file = write(times, dictionary);
    for (int precision = 0; precision <= 9; precision++) {
      for (DataType type :
          Arrays.asList(
              DataTypes.TIMESTAMP(precision),
              DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(precision))) {
        FileRead read = file.read().as(row(type));
        if (precision <= 6 && Release.isBefore("1.2")) {
          assertThrows(RuntimeException.class, read.mode("off")::rows);
          String why =
              assertThrows(RowsiftReadError.class, read.mode("required")::rows).getMessage();
          assertTrue(why.contains("COLUMN_TYPE"), why);
          continue;
        }
        Map<Long, List<Object>> expected = model(times, precision);
        FileRead.assertRows(expected, read.mode("off").rows());
        FileRead.assertRows(expected, read.mode("required").rows());
        expected.keySet().removeIf(position -> position % 7 != 0);
        FileRead.assertRows(expected, read.select(RandomSelections.every(7, ROWS)).rows());
      }
    }
  }

  private static RowType row(DataType type) {
    return RowType.builder().field("at", type).field("all", DataTypes.ARRAY(type)).build();
  }

  /** From the year 1 to 9999, with repeats and nulls. */
  private static List<NanoTime> times(boolean negativeNanos) {
    long first = LocalDate.of(1, 1, 2).getLong(JulianFields.JULIAN_DAY);
    long end = LocalDate.of(10_000, 1, 1).getLong(JulianFields.JULIAN_DAY);
    int epoch = (int) LocalDate.of(1970, 1, 1).getLong(JulianFields.JULIAN_DAY);
    List<NanoTime> distinct = new ArrayList<>();
    Collections.addAll(
        distinct, null, new NanoTime(epoch, 0), new NanoTime(epoch - 1, NANOS_PER_DAY - 1));
    SplittableRandom random = new SplittableRandom(96);
    while (distinct.size() < 60) {
      long nanos = random.nextLong(negativeNanos ? -NANOS_PER_DAY : 0, NANOS_PER_DAY);
      distinct.add(new NanoTime((int) random.nextLong(first, end), nanos));
    }
    List<NanoTime> times = new ArrayList<>();
    for (int i = 0; i < ROWS; i++) {
      times.add(distinct.get(i % distinct.size()));
    }
    return times;
  }

  private static Map<Long, List<Object>> model(List<NanoTime> times, int precision) {
    ChronoUnit unit =
        precision <= 3 ? ChronoUnit.MILLIS : precision <= 6 ? ChronoUnit.MICROS : ChronoUnit.NANOS;
    Map<Long, List<Object>> rows = new TreeMap<>();
    for (NanoTime time : times) {
      Timestamp value = null;
      if (time != null) {
        LocalDate day = LocalDate.MIN.with(JulianFields.JULIAN_DAY, time.getJulianDay());
        LocalDateTime exact = day.atStartOfDay().plusNanos(time.getTimeOfDayNanos());
        value = Timestamp.fromLocalDateTime(exact.truncatedTo(unit));
      }
      rows.put((long) rows.size(), Arrays.asList(value, Collections.singletonList(value)));
    }
    return rows;
  }

  private DataFile write(List<NanoTime> times, boolean dictionary) throws IOException {
    Path path = directory.resolve("spark.parquet");
    DataFile file = new DataFile(path, row(DataTypes.TIMESTAMP(9)), Collections.emptyList());
    try (PositionOutputStream out =
            LocalFileIO.create().newOutputStream(file.read().filePath(), true);
        ParquetWriter<Group> writer =
            ExampleParquetWriter.builder(new StreamOutputFile(out))
                .withType(STORED)
                .withDictionaryEncoding(dictionary)
                .build()) {
      for (NanoTime time : times) {
        Group row = new SimpleGroup(STORED);
        Group element = row.addGroup("all").addGroup("list");
        if (time != null) {
          row.add("at", time);
          element.add("element", time);
        }
        writer.write(row);
      }
    }
    return file;
  }
}
