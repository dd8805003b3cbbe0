package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

class SelectionTest {
  private final Random random = new Random(4);

  private static void assertHolds(LongStream expected, Selection made) {
    try (Selection selection = made) {
      long[] positions = Bitmaps.sorted(expected);
      assertArrayEquals(positions, Bitmaps.positions(selection));
      assertEquals(positions.length, selection.cardinality());
      assertEquals(positions.length == 0, selection.isEmpty());
      if (positions.length > 0) {
        assertEquals(positions[0], selection.first());
        assertEquals(positions[positions.length - 1], selection.last());
      }
    }
  }

  @Test
  void setAlgebraAgreesWithRoaringBitmap() throws IOException {
    for (int round = 0; round < 40; round++) {
      long[] left = Bitmaps.random(random);
      long[] right = Bitmaps.random(random);
      Roaring64NavigableMap inRight = Roaring64NavigableMap.bitmapOf(right);
      try (Selection one = Bitmaps.selection(left, random);
          Selection other = Bitmaps.selection(right, random)) {
        assertHolds(LongStream.of(left).filter(inRight::contains), one.and(other));
        assertHolds(LongStream.of(left).filter(at -> !inRight.contains(at)), one.andNot(other));
        assertHolds(LongStream.concat(LongStream.of(left), LongStream.of(right)), one.or(other));
        assertHolds(LongStream.of(left), one.and(one));
        for (int i = 0; i < left.length; i += 97) {
          assertEquals(inRight.contains(left[i]), other.contains(left[i]));
        }
      }
    }
  }

  @Test
  void aSliceIsRelativeToItsStart() throws IOException {
    for (int round = 0; round < 40; round++) {
      long[] positions = Bitmaps.random(random);
      long start = Bitmaps.BORDERS[round % Bitmaps.BORDERS.length] - 1 - random.nextInt(5000);
      long length = round % 7 == 0 ? -1 : random.nextInt(10_000);
      LongStream expected =
          Arrays.stream(positions, Bitmaps.indexOf(positions, start), positions.length)
              .map(position -> position - start)
              .filter(offset -> Long.compareUnsigned(offset, length) < 0);
      try (Selection selection = Bitmaps.selection(positions, random)) {
        assertHolds(expected, selection.slice(start, length));
      }
    }
  }

  @Test
  void positionsAndRangesMayBeUnsortedAndRepeated() {
    assertHolds(LongStream.of(2, 9, -1), Selection.fromPositions(-1, 9, 2, 9));
    assertHolds(LongStream.of(1, 2, 3, 4, -2, -1), Selection.fromRanges(-2, -1, 2, 4, 1, 3));
    assertHolds(LongStream.empty(), Selection.fromPositions());
    assertHolds(LongStream.empty(), Selection.fromRanges());
  }

  @Test
  void wrongRangesAreRefused() {
    assertFails(IllegalArgumentException.class, "no end", () -> Selection.fromRanges(1, 2, 3));
    assertFails(IllegalArgumentException.class, "5", () -> Selection.fromRanges(5, 4));
    assertFails(IllegalArgumentException.class, "ends before", () -> Range.of(-1, 0));
    assertFails(
        LimitExceededException.class, "containers", () -> Selection.fromRanges(0, Long.MAX_VALUE));
  }

  @Test
  void anEmptySelectionHasNoEnds() {
    try (Selection empty = Selection.fromPositions()) {
      assertThrows(NoSuchElementException.class, empty::first);
      assertThrows(NoSuchElementException.class, empty::last);
      assertTrue(empty.ranges().isEmpty());
    }
  }

  @Test
  void roaringBitmapReadsWhatIsWritten() throws IOException {
    for (int round = 0; round < 20; round++) {
      long[] positions = Bitmaps.random(random);
      try (Selection all = Selection.fromPositions(positions);
          Selection low = all.slice(0, 1L << 32)) {
        Roaring64NavigableMap wide = new Roaring64NavigableMap();
        byte[] bytes = all.serialize(BitmapFormat.ROARING64);
        wide.deserializePortable(new DataInputStream(new ByteArrayInputStream(bytes)));
        assertArrayEquals(positions, wide.toArray());

        RoaringBitmap narrow = new RoaringBitmap();
        narrow.deserialize(ByteBuffer.wrap(low.serialize(BitmapFormat.ROARING32)));
        assertArrayEquals(
            Arrays.copyOf(positions, Bitmaps.indexOf(positions, 1L << 32)),
            Arrays.stream(narrow.toArray()).mapToLong(Integer::toUnsignedLong).toArray());
      }
    }
  }

  @Test
  void whatAFormatCannotHoldIsNotWritten() {
    try (Selection wide = Selection.fromPositions(1L << 32)) {
      assertThrows(IllegalArgumentException.class, () -> wide.serialize(BitmapFormat.ROARING32));
      assertThrows(IllegalArgumentException.class, () -> wide.serialize(BitmapFormat.DELTA_INLINE));
    }
  }
}
