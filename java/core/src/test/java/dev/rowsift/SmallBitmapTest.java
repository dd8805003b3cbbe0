package dev.rowsift;

import static dev.rowsift.BitmapFormat.ROARING32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** Java's reader of small bitmaps accepts what the library accepts, and gives the same ranges. */
class SmallBitmapTest {
  /** Values and runs at the edges of a few containers, the highest among them. */
  private static List<RoaringBitmap> bitmaps(int count) {
    Random random = new Random(3);
    List<RoaringBitmap> bitmaps = new ArrayList<>();
    while (bitmaps.size() < count) {
      RoaringBitmap bitmap = new RoaringBitmap();
      for (int piece = random.nextInt(14); piece > 0; piece--) {
        long key = random.nextInt(11) - 1 & 0xFFFF;
        long first = (key << 16) + (random.nextInt(12) - 6 & 0xFFFF);
        int length = new int[] {1, 1, 2, 7, 70_000}[random.nextInt(5)];
        bitmap.add(first, Math.min(first + length, 1L << 32));
      }
      bitmap.runOptimize();
      if (bitmap.serializedSizeInBytes() <= SmallBitmap.MAX_BYTES) {
        bitmaps.add(bitmap);
      }
    }
    return bitmaps;
  }

  /** Returns whether the bytes are valid. */
  private static boolean assertAgreesWithTheLibrary(byte[] bytes) throws IOException {
    NativeLibrary.require();
    long[] ours = new long[bytes.length];
    int count = SmallBitmap.toRanges(bytes, 0, bytes.length, ours);
    long[] theirs = new long[bytes.length];
    long expected;
    try {
      expected =
          Native.bitmapToRanges(bytes, 0, bytes.length, ROARING32.code, theirs, theirs.length);
    } catch (CorruptDataException refused) {
      expected = SmallBitmap.DECLINED;
    }
    assertEquals(expected, count, () -> Arrays.toString(bytes));
    if (count == SmallBitmap.DECLINED) {
      return false;
    }
    assertArrayEquals(Arrays.copyOf(theirs, 2 * count), Arrays.copyOf(ours, 2 * count));
    return true;
  }

  @Test
  void aListHasTheRangesOfRoaringBitmap() throws IOException {
    RangeList reused = new RangeList();
    for (RoaringBitmap bitmap : bitmaps(300)) {
      byte[] bytes = Bitmaps.roaring32(bitmap);
      assertTrue(assertAgreesWithTheLibrary(bytes));
      RoaringBitmap rebuilt = new RoaringBitmap();
      for (Range range : reused.load(bytes, ROARING32)) {
        rebuilt.add(range.first(), range.last() + 1);
      }
      assertEquals(bitmap, rebuilt);
    }
  }

  @Test
  void everyChangedByteAndLengthIsJudgedAsTheLibraryJudgesIt() throws IOException {
    int valid = 0;
    for (RoaringBitmap bitmap : bitmaps(40)) {
      byte[] bytes = Bitmaps.roaring32(bitmap);
      for (int length = 0; length < bytes.length + 5; length++) {
        assertEquals(
            length == bytes.length, assertAgreesWithTheLibrary(Arrays.copyOf(bytes, length)));
      }
      for (int at = 0; at < bytes.length; at++) {
        for (int value : new int[] {bytes[at] - 1, bytes[at] + 1, bytes[at] ^ 0x80, 0, 0xFF}) {
          byte[] changed = bytes.clone();
          changed[at] = (byte) value;
          valid += assertAgreesWithTheLibrary(changed) && value != bytes[at] ? 1 : 0;
        }
      }
    }
    assertTrue(valid > 100, "few changes left a bitmap valid: " + valid);
  }

  @Test
  void runsThatTouchAreJoined() throws IOException {
    byte[] bytes = Bitmaps.hex("3b300000 01 0000 0300 0200 0500 0100 0700 0100");
    assertEquals(Arrays.asList(Range.of(5, 8)), new RangeList().load(bytes, ROARING32));
  }
}
