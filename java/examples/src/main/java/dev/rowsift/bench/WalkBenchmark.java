package dev.rowsift.bench;

import dev.rowsift.BitmapFormat;
import dev.rowsift.Selection;
import dev.rowsift.SelectionReader;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Sums the positions of a live {@code RoaringBitmap}. rowsift makes its selection each time. */
@State(Scope.Thread)
public class WalkBenchmark {
  /** Who does the work. */
  public enum Way {
    ROWSIFT,
    ITERATOR,
    ROWSIFT_BATCHES,
    BATCHES
  }

  @Param public Way way;

  @Param("mixed")
  public String shape;

  @Param("" + Shapes.ROWS)
  public int rows;

  private final Serializer serializer = new Serializer();
  private final long[] longs = new long[1024];
  private final int[] ints = new int[1024];
  private RoaringBitmap[] bitmaps;
  private long expected;

  @Setup
  public void prepare() throws IOException {
    bitmaps = Shapes.load(shape, rows);
    for (RoaringBitmap bitmap : bitmaps) {
      bitmap.forEach((int position) -> expected += position);
    }
  }

  @Benchmark
  public long run() throws IOException {
    long sum = 0;
    for (RoaringBitmap bitmap : bitmaps) {
      sum += walk(bitmap);
    }
    return Answers.check(expected, sum);
  }

  private long walk(RoaringBitmap bitmap) throws IOException {
    if (way == Way.ITERATOR) {
      return sum(bitmap.getIntIterator());
    }
    if (way == Way.BATCHES) {
      return sum(bitmap.getBatchIterator());
    }
    try (Selection selection =
            Selection.fromBitmap(serializer.bytesOf(bitmap), BitmapFormat.ROARING32);
        SelectionReader reader = selection.reader()) {
      return way == Way.ROWSIFT ? sum(reader) : sumBatches(reader);
    }
  }

  private static long sum(IntIterator positions) {
    long sum = 0;
    while (positions.hasNext()) {
      sum += positions.next();
    }
    return sum;
  }

  private static long sum(SelectionReader positions) {
    long sum = 0;
    while (positions.hasNext()) {
      sum += positions.nextLong();
    }
    return sum;
  }

  private long sum(BatchIterator batches) {
    long sum = 0;
    while (batches.hasNext()) {
      int count = batches.nextBatch(ints);
      for (int i = 0; i < count; i++) {
        sum += ints[i];
      }
    }
    return sum;
  }

  private long sumBatches(SelectionReader reader) {
    long sum = 0;
    for (int count = reader.nextPositions(longs); count > 0; count = reader.nextPositions(longs)) {
      for (int i = 0; i < count; i++) {
        sum += longs[i];
      }
    }
    return sum;
  }
}
