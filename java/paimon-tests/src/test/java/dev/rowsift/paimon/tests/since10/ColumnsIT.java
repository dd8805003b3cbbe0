package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.RowsiftReadError;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Matching a read type with what a file stores. */
class ColumnsIT {
  private static final RowType POINT =
      RowType.builder().field("x", DataTypes.INT()).field("y", DataTypes.STRING()).build();

  @TempDir Path directory;

  @Test
  void runsOnTheReleaseThatTheBuildNames() {
    String status = RowsiftPaimon.status();
    assertTrue(status.contains("Paimon " + System.getProperty("paimon.version")), status);
  }

  @Test
  void nanosecondsAreExactFromYear1To9999() throws IOException {
    Object[] times =
        Stream.of(
                "0001-01-01T00:00:00.000000001",
                "1582-10-10T12:00:00.123456789",
                "1677-09-21T00:12:43.145224191",
                "1969-12-31T23:59:59.999999999",
                "1970-01-01T00:00:00",
                "2262-04-11T23:47:16.854775808",
                "9999-12-31T23:59:59.999999999")
            .map(text -> Timestamp.fromLocalDateTime(LocalDateTime.parse(text)))
            .toArray();
    DataFile file = column(DataTypes.TIMESTAMP(9), times);
    FileRead.assertRows(file.written(file.type, null), file.read().rows());
  }

  @Test
  void rowWithOnlyMissingFieldsKeepsItsOwnNulls() throws IOException {
    DataFile file = column(POINT, GenericRow.of(1, null), null, GenericRow.of(null, null));
    RowType added = RowType.builder().field("z", DataTypes.INT()).build();
    List<Object> empty = Collections.singletonList(Collections.singletonList(null));
    assertEquals(
        Arrays.asList(empty, Collections.singletonList(null), empty),
        new ArrayList<>(file.read().as(only("c", added)).rows().values()));
  }

  @Test
  void projectionWithNoStoredColumnStillGivesPositions() throws IOException {
    DataFile file = DataFile.wide(directory, 3000);
    RoaringBitmap32 selection = RandomSelections.every(7, 3000);
    for (RowType type : Arrays.asList(RowType.of(), only("absent", DataTypes.ARRAY(POINT)))) {
      FileRead.assertRows(
          file.written(type, selection), file.read().as(type).select(selection).rows());
    }
  }

  @Test
  void namesAreCaseSensitive() throws IOException {
    FileRead read = column(DataTypes.INT(), 5).read().as(only("C", DataTypes.INT()));
    assertEquals(Collections.singletonList(null), read.rows().get(0L));
  }

  @Test
  void missingNotNullColumnIsAnError() throws IOException {
    FileRead read = column(DataTypes.INT(), 5).read().as(only("key", DataTypes.INT().notNull()));
    String message = assertThrows(RowsiftReadError.class, read::rows).getMessage();
    assertTrue(message.contains("NOT NULL column key"), message);
    assertEquals(
        assertThrows(IOException.class, read.mode("off")::rows).getMessage(),
        assertThrows(IOException.class, read.mode("on")::rows).getMessage());
  }

  @Test
  void fileWithNoRowsHasNoBatch() throws IOException {
    try (FileRecordReader<InternalRow> reader = column(DataTypes.INT()).read().open()) {
      assertNull(reader.readBatch());
    }
  }

  @Test
  void positionsPastTheEndArePassedOver() throws IOException {
    DataFile file = column(DataTypes.INT(), 5, 6, 7);
    RoaringBitmap32 selection = RoaringBitmap32.bitmapOf(1, 3, Integer.MAX_VALUE);
    FileRead.assertRows(file.written(file.type, selection), file.read().select(selection).rows());
  }

  private static RowType only(String name, DataType type) {
    return new RowType(Collections.singletonList(new DataField(100, name, type)));
  }

  private DataFile column(DataType type, Object... values) throws IOException {
    List<InternalRow> rows = new ArrayList<>();
    for (Object value : values) {
      rows.add(GenericRow.of(new Object[] {value}));
    }
    return new DataFile(directory.resolve("column.parquet"), only("c", type), rows);
  }
}
