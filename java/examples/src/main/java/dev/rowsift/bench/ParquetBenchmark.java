package dev.rowsift.bench;

import dev.rowsift.Batch;
import dev.rowsift.BinaryColumn;
import dev.rowsift.BitmapFormat;
import dev.rowsift.ByteSource;
import dev.rowsift.IntColumn;
import dev.rowsift.ListColumn;
import dev.rowsift.LongColumn;
import dev.rowsift.ParquetFile;
import dev.rowsift.ParquetOptions;
import dev.rowsift.ParquetReader;
import dev.rowsift.Selection;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.roaringbitmap.RoaringBitmap;

/**
 * Opens Paimon's wide sample file, reads all ten columns of the selected rows, and sums the ids,
 * the lengths of the notes and the tags.
 */
@State(Scope.Thread)
public class ParquetBenchmark {
  /** How the rows reach Java. */
  public enum Way {
    ACCESSORS,
    ARRAYS,
    ARROW,
    CHANNEL,
    TWO_THREADS
  }

  @Param public Way way;

  @Param("mixed")
  public String shape;

  @Param("paimon-wide-zstd.parquet")
  public String file;

  private final Serializer serializer = new Serializer();
  private final BufferAllocator allocator = new RootAllocator();
  private RoaringBitmap rows;
  private long expected;

  /** The answer comes from reading every row and filtering, by ids, which are positions. */
  @Setup
  public void prepare() throws IOException {
    rows = Shapes.generate(shape, Shapes.ROWS);
    try (ParquetFile parquet = ParquetFile.open(Paths.get(file));
        ParquetReader reader = parquet.reader(null, null, new ParquetOptions())) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        Columns columns = new Columns(batch);
        for (int row = 0; row < batch.rows(); row++) {
          expected += rows.contains((int) columns.ids.get(row)) ? columns.sumRow(row) : 0;
        }
        batch.close();
      }
    }
  }

  @Benchmark
  public long run() throws IOException {
    Path path = Paths.get(file);
    ParquetOptions options = new ParquetOptions().threads(way == Way.TWO_THREADS ? 2 : 1);
    try (FileChannel channel = way == Way.CHANNEL ? FileChannel.open(path) : null;
        ParquetFile parquet =
            channel == null ? ParquetFile.open(path) : ParquetFile.open(ByteSource.of(channel));
        Selection include = Selection.fromBitmap(serializer.bytesOf(rows), BitmapFormat.ROARING32);
        ParquetReader reader = parquet.reader(include, null, options)) {
      return Answers.check(expected, way == Way.ARROW ? sumStream(reader) : sumBatches(reader));
    }
  }

  private long sumBatches(ParquetReader reader) throws IOException {
    long sum = 0;
    for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
      Columns columns = new Columns(batch);
      sum += way == Way.ARRAYS ? columns.sumArrays() : columns.sumRows();
      batch.close();
    }
    return sum;
  }

  private long sumStream(ParquetReader reader) throws IOException {
    long sum = 0;
    try (ArrowReader arrow =
        reader.exportStream(at -> Data.importArrayStream(allocator, ArrowArrayStream.wrap(at)))) {
      while (arrow.loadNextBatch()) {
        sum += sumVectors(arrow.getVectorSchemaRoot());
      }
    }
    return sum;
  }

  private static long sumVectors(VectorSchemaRoot batch) {
    BigIntVector ids = (BigIntVector) batch.getVector("id");
    VarCharVector notes = (VarCharVector) batch.getVector("note");
    ListVector lists = (ListVector) batch.getVector("tags");
    IntVector tags = (IntVector) lists.getDataVector();
    long sum = 0;
    for (int row = 0; row < batch.getRowCount(); row++) {
      sum += ids.get(row) + notes.getValueLength(row);
      for (int i = lists.getElementStartIndex(row); i < lists.getElementEndIndex(row); i++) {
        sum += tags.get(i);
      }
    }
    return sum;
  }

  private static final class Columns {
    private final LongColumn ids;
    private final BinaryColumn notes;
    private final ListColumn lists;
    private final IntColumn tags;

    Columns(Batch batch) {
      ids = (LongColumn) batch.column("id");
      notes = (BinaryColumn) batch.column("note");
      lists = (ListColumn) batch.column("tags");
      tags = (IntColumn) lists.elements();
    }

    long sumRows() {
      long sum = 0;
      for (int row = 0; row < ids.size(); row++) {
        sum += sumRow(row);
      }
      return sum;
    }

    long sumRow(int row) {
      long sum = ids.get(row) + notes.offsets()[row + 1] - notes.offsets()[row];
      for (int i = lists.start(row); i < lists.end(row); i++) {
        sum += tags.get(i);
      }
      return sum;
    }

    /** The same loops as {@link #sumRows}, with no accessor in them. */
    long sumArrays() {
      long[] idValues = ids.values();
      int[] noteOffsets = notes.offsets();
      int[] listOffsets = lists.offsets();
      int[] tagValues = tags.values();
      long sum = 0;
      for (int row = 0; row < ids.size(); row++) {
        sum += idValues[row] + noteOffsets[row + 1] - noteOffsets[row];
        for (int i = listOffsets[row]; i < listOffsets[row + 1]; i++) {
          sum += tagValues[i];
        }
      }
      return sum;
    }
  }
}
