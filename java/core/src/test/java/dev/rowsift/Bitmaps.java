package dev.rowsift;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** The model of a selection, an array in unsigned order, and its bytes as RoaringBitmap writes. */
final class Bitmaps {
  /** Where containers, buckets and signs change. The last is the top of the range. */
  static final long[] BORDERS = {1L << 16, 1L << 31, 1L << 32, Long.MIN_VALUE, 0};

  private Bitmaps() {}

  static long[] sorted(LongStream positions) {
    return positions.map(Bitmaps::flip).sorted().distinct().map(Bitmaps::flip).toArray();
  }

  /** The index of the first position that is at least {@code position}. */
  static int indexOf(long[] positions, long position) {
    int low = 0;
    for (int step = Integer.highestOneBit(positions.length); step > 0; step /= 2) {
      if (low + step <= positions.length && flip(positions[low + step - 1]) < flip(position)) {
        low += step;
      }
    }
    return low;
  }

  private static long flip(long position) {
    return position ^ Long.MIN_VALUE;
  }

  /** Stretches of differing density that start near the borders, and so often cross them. */
  static long[] random(Random random) {
    LongStream.Builder positions = LongStream.builder();
    for (int stretch = random.nextInt(5); stretch > 0; stretch--) {
      long start = BORDERS[random.nextInt(BORDERS.length)] - random.nextInt(9000);
      double share = new double[] {0.002, 0.05, 0.5, 0.99, 1}[random.nextInt(5)];
      for (int i = random.nextInt(20_000); i >= 0; i--) {
        if (random.nextDouble() < share) {
          positions.add(start + i);
        }
      }
    }
    return sorted(positions.build());
  }

  static List<Range> ranges(long[] positions) {
    List<Range> ranges = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < positions.length; i++) {
      boolean goesOn = i + 1 < positions.length && positions[i + 1] == positions[i] + 1;
      if (!goesOn || positions[i] == Long.MAX_VALUE) {
        ranges.add(Range.of(positions[first], positions[i]));
        first = i + 1;
      }
    }
    return ranges;
  }

  static byte[] roaring32(RoaringBitmap bitmap) {
    ByteBuffer bytes = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
    bitmap.serialize(bytes);
    return bytes.array();
  }

  static byte[] roaring64(long[] positions, boolean withRuns) throws IOException {
    Roaring64NavigableMap bitmap = Roaring64NavigableMap.bitmapOf(positions);
    if (withRuns) {
      bitmap.runOptimize();
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bitmap.serializePortable(new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  static Selection selection(long[] positions, Random random) throws IOException {
    return Selection.fromBitmap(roaring64(positions, random.nextBoolean()), BitmapFormat.ROARING64);
  }

  static long[] positions(Selection selection) {
    LongStream.Builder positions = LongStream.builder();
    try (SelectionReader reader = selection.reader()) {
      reader.forEachRemaining(positions);
    }
    return positions.build().toArray();
  }

  static byte[] hex(String text) {
    String digits = text.replace(" ", "");
    byte[] bytes = new byte[digits.length() / 2];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) Integer.parseInt(digits.substring(2 * i, 2 * i + 2), 16);
    }
    return bytes;
  }

  /** The same bytes in every kind of buffer, each with others before and after them. */
  static List<ByteBuffer> buffers(byte[] bytes) {
    List<ByteBuffer> buffers = new ArrayList<>();
    int size = bytes.length + 20;
    for (ByteBuffer all :
        Arrays.asList(ByteBuffer.allocate(size), ByteBuffer.allocateDirect(size))) {
      all.position(3);
      ByteBuffer part = all.slice();
      part.position(4);
      part.put(bytes).flip().position(4);
      buffers.add(part);
      buffers.add(part.asReadOnlyBuffer());
    }
    return buffers;
  }
}
