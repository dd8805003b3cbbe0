package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ArrowStreamTest {
  private final BufferAllocator allocator = new RootAllocator();
  private final long bytesBefore = Rowsift.liveNativeBytes();

  @AfterEach
  void everythingWasReleased() {
    allocator.close();
    assertTrue(Rowsift.liveNativeBytes() <= bytesBefore);
  }

  private ArrowReader toArrow(ParquetReader reader) throws IOException {
    return reader.exportStream(
        address -> Data.importArrayStream(allocator, ArrowArrayStream.wrap(address)));
  }

  private ArrowReader toArrow(ByteSource source) throws IOException {
    try (ParquetFile file = ParquetFile.open(source)) {
      return toArrow(file.reader(null, null, new ParquetOptions().readAhead(0)));
    }
  }

  private static List<String> drain(ArrowReader opened) throws IOException {
    List<String> rows = new ArrayList<>();
    try (ArrowReader arrow = opened) {
      while (arrow.loadNextBatch()) {
        VectorSchemaRoot batch = arrow.getVectorSchemaRoot();
        for (int i = 0; i < batch.getRowCount(); i++) {
          int row = i;
          rows.add(
              batch.getFieldVectors().stream()
                  .map(vector -> text(vector.getObject(row)))
                  .collect(joining("|")));
        }
      }
    }
    return rows;
  }

  private static String text(Object value) {
    return String.valueOf(value instanceof List ? new ArrayList<>((List<?>) value) : value);
  }

  /** Arrow Java ignores an array's offset, so batches that start inside a page would show one. */
  @Test
  void arrowJavaGoesOnFromTheCurrentRow() throws IOException {
    long[] hits = LongStream.range(0, Inputs.ROWS).filter(row -> row % 7 < 3).toArray();
    try (ParquetFile file = ParquetFile.open(Inputs.rows());
        Selection include = Selection.fromPositions(hits)) {
      ParquetReader reader = file.reader(include, null, new ParquetOptions().batchSize(101));
      long passed = reader.next().rows() + reader.skip(13);
      assertEquals(Values.expectedRows(LongStream.of(hits).skip(passed)), drain(toArrow(reader)));
      assertFails(IllegalStateException.class, "closed", reader::next);
    }
  }

  @Test
  void arrowJavaImportsEveryType() throws IOException {
    ParquetOptions options = new ParquetOptions().batchSize(37);
    try (ParquetFile file = ParquetFile.open(Inputs.file("types.parquet"));
        ParquetReader views = file.reader(null, null, options);
        ArrowReader arrow = toArrow(file.reader(null, null, options))) {
      int rows = 0;
      while (arrow.loadNextBatch()) {
        Batch batch = views.next();
        rows += batch.rows();
        for (FieldVector vector : arrow.getVectorSchemaRoot().getFieldVectors()) {
          Column column = batch.column(vector.getName());
          assertEquals(column.size(), vector.getValueCount());
          for (int row = 0; row < column.size(); row++) {
            assertEquals(column.isNull(row), vector.isNull(row), vector.getName());
            if (column instanceof DecimalColumn && !column.isNull(row)) {
              assertEquals(((DecimalColumn) column).get(row), vector.getObject(row));
            }
          }
        }
      }
      assertEquals(1000, rows);
    }
  }

  @Test
  void aStreamKeepsItsSourceAlive() throws IOException {
    ArrowReader arrow = toArrow(new ArraySource(Inputs.rows()));
    System.gc();
    assertEquals(Values.expectedRows(LongStream.range(0, Inputs.ROWS)), drain(arrow));
  }

  @Test
  void theSourcesFailureReachesArrowAsText() throws IOException {
    ArraySource source = new ArraySource(Inputs.rows());
    ArrowReader arrow = toArrow(source);
    source.failWith(new IOException("access denied \0"));
    Failures.assertMentions(
        "access denied", assertThrows(IOException.class, () -> drain(arrow)).getMessage());
  }

  @Test
  void aStreamThatIsNotTakenIsReleased() throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.rows())) {
      ParquetReader reader = file.reader(null, null, new ParquetOptions());
      reader.next();
      assertThrows(
          ArithmeticException.class, () -> reader.exportStream(at -> Math.floorDiv(at, 0L)));
    }
  }
}
