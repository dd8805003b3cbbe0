package dev.rowsift.bench;

import dev.rowsift.BitmapFormat;
import dev.rowsift.BitmapOutput;
import dev.rowsift.RangeList;
import java.io.IOException;
import java.util.BitSet;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.roaringbitmap.RoaringBitmap;

/** From a live {@code RoaringBitmap} to its ranges in a {@code long[]} that is used again. */
@State(Scope.Thread)
public class RangesBenchmark {
  /** Who does the work. */
  public enum Way {
    ROWSIFT,
    ROWSIFT_NEW_LIST,
    ROWSIFT_DATA_OUTPUT,
    ITERATOR,
    BATCHES,
    JUMPS,
    CONSUMER,
    CONTAINERS;

    /** Whether it is a loop over what RoaringBitmap offers for reading positions. */
    boolean isLoop() {
      return this == ITERATOR || this == BATCHES || this == JUMPS || this == CONSUMER;
    }
  }

  private interface Conversion {
    int ranges(RoaringBitmap bitmap, long[] out) throws IOException;
  }

  @Param public Way way;

  @Param("mixed")
  public String shape;

  @Param("" + Shapes.ROWS)
  public int rows;

  private RangeList list = new RangeList();
  private RoaringBitmap[] bitmaps;
  private long[] out;
  private Conversion conversion;

  @Setup
  public void prepareAndCheck() throws IOException {
    bitmaps = Shapes.load(shape, rows);
    int most = 0;
    for (RoaringBitmap bitmap : bitmaps) {
      most = Math.max(most, bitmap.getCardinality());
    }
    out = new long[2 * most + 2];
    conversion = conversion();
    for (RoaringBitmap bitmap : bitmaps) {
      check(bitmap, conversion.ranges(bitmap, out));
    }
  }

  private Conversion conversion() {
    JavaLoops loops = new JavaLoops();
    Serializer serializer = new Serializer();
    switch (way) {
      case ROWSIFT_NEW_LIST:
        return (bitmap, unused) -> {
          list = new RangeList().load(serializer.bytesOf(bitmap), BitmapFormat.ROARING32);
          return list.size();
        };
      case ROWSIFT:
        return (bitmap, unused) ->
            list.load(serializer.bytesOf(bitmap), BitmapFormat.ROARING32).size();
      case ROWSIFT_DATA_OUTPUT:
        BitmapOutput output = new BitmapOutput();
        return (bitmap, unused) -> {
          bitmap.serialize(output.clear());
          return list.load(output, BitmapFormat.ROARING32).size();
        };
      case ITERATOR:
        return loops::iterator;
      case BATCHES:
        return loops::batches;
      case JUMPS:
        return loops::jumps;
      case CONSUMER:
        return loops::consumer;
      default:
        return loops::containers;
    }
  }

  private void check(RoaringBitmap bitmap, int count) {
    BitSet model = new BitSet();
    for (int position : bitmap.toArray()) {
      model.set(position);
    }
    int end = 0;
    for (int i = 0; i < count; i++) {
      int first = model.nextSetBit(end);
      end = model.nextClearBit(first);
      Answers.check(first, list.isEmpty() ? out[2 * i] : list.first(i));
      Answers.check(end - 1, list.isEmpty() ? out[2 * i + 1] : list.last(i));
    }
    Answers.check(model.length(), end);
  }

  @Benchmark
  public long run() throws IOException {
    long ranges = 0;
    for (RoaringBitmap bitmap : bitmaps) {
      ranges += conversion.ranges(bitmap, out);
    }
    return ranges;
  }
}
