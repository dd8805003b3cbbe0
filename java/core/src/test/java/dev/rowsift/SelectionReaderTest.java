package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SelectionReaderTest {
  /** Makes random calls on a reader, beside an index into the array of its positions. */
  private static final class Walk {
    private final Random random;
    private final long[] positions;
    private final SelectionReader reader;
    private int at;

    Walk(Random random, long[] positions, SelectionReader reader) {
      this.random = random;
      this.positions = positions;
      this.reader = reader;
    }

    void step() {
      Runnable[] calls = {
        this::next, this::next, this::batch, this::ranges, this::skip, this::seek, this::window
      };
      calls[random.nextInt(calls.length)].run();
    }

    private int amount() {
      return random.nextInt(1 << random.nextInt(13));
    }

    private long somewhere() {
      if (positions.length == 0 || random.nextInt(4) == 0) {
        return Bitmaps.BORDERS[random.nextInt(Bitmaps.BORDERS.length)] + amount() - amount();
      }
      return positions[Math.floorMod(at + amount() - amount(), positions.length)]
          + random.nextInt(2);
    }

    private void next() {
      for (int count = amount(); count > 0 && at < positions.length; count--) {
        assertEquals(positions[at++], reader.nextLong());
      }
      if (random.nextBoolean()) {
        assertEquals(at < positions.length, reader.hasNext());
      }
    }

    private void batch() {
      int room = 1 + amount();
      long[] out = new long[room + 2];
      int count = Math.min(room, positions.length - at);
      assertEquals(count, reader.nextPositions(out, 1, room));
      assertArrayEquals(
          Arrays.copyOfRange(positions, at, at + count), Arrays.copyOfRange(out, 1, 1 + count));
      assertEquals(0, out[0] | out[room + 1]);
      at += count;
    }

    private void ranges() {
      long[] bounds = new long[2 + amount()];
      List<Range> rest = Bitmaps.ranges(Arrays.copyOfRange(positions, at, positions.length));
      int count = Math.min(bounds.length / 2, rest.size());
      assertEquals(count, reader.nextRanges(bounds));
      for (int i = 0; i < count; i++) {
        assertEquals(rest.get(i), Range.of(bounds[2 * i], bounds[2 * i + 1]));
        at += (int) (bounds[2 * i + 1] - bounds[2 * i] + 1);
      }
    }

    private void skip() {
      long count = random.nextInt(50) == 0 ? Long.MAX_VALUE : amount();
      int skipped = (int) Math.min(count, positions.length - at);
      assertEquals(skipped, reader.skip(count));
      at += skipped;
    }

    private void seek() {
      long position = somewhere();
      reader.seek(position);
      at = Bitmaps.indexOf(positions, position);
    }

    private void window() {
      long start = somewhere();
      int length = amount();
      BitSet expected = new BitSet();
      at = Bitmaps.indexOf(positions, start);
      while (at < positions.length && Long.compareUnsigned(positions[at] - start, length) < 0) {
        expected.set((int) (positions[at++] - start));
      }
      if (random.nextBoolean()) {
        int[] offsets = new int[expected.cardinality()];
        assertEquals(offsets.length, reader.windowOffsets(start, length, offsets));
        assertArrayEquals(expected.stream().toArray(), offsets);
      } else {
        long[] mask = new long[(length + 63) / 64];
        Arrays.fill(mask, -1);
        assertEquals(expected.cardinality(), reader.windowMask(start, length, mask));
        assertEquals(expected, BitSet.valueOf(mask));
      }
    }
  }

  @Test
  void mixedCallsAgreeWithAnArrayAndLeaveTheSelectionAsItWas() throws IOException {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      long[] positions = Bitmaps.random(random);
      try (Selection selection = Bitmaps.selection(positions, random);
          SelectionReader reader = selection.reader()) {
        Walk walk = new Walk(random, positions, reader);
        for (int step = 0; step < 200; step++) {
          walk.step();
        }
        assertArrayEquals(positions, Bitmaps.positions(selection));
      }
    }
  }

  @Test
  void minusOneIsAPositionAndTheEndRepeats() {
    try (Selection selection = Selection.fromPositions(-1);
        SelectionReader reader = selection.reader()) {
      assertEquals(-1, reader.nextLong());
      for (int again = 0; again < 2; again++) {
        assertFalse(reader.hasNext());
        assertThrows(NoSuchElementException.class, reader::nextLong);
        assertEquals(0, reader.nextPositions(new long[1]));
        assertEquals(0, reader.nextRanges(new long[2]));
        assertEquals(0, reader.skip(1));
      }
    }
  }

  @Test
  void aWrongCallLeavesTheReaderWhereItWas() {
    try (Selection selection = Selection.fromRanges(0, 999);
        SelectionReader reader = selection.reader()) {
      assertEquals(0, reader.nextLong());
      Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
      assertThrows(wrong, () -> reader.nextPositions(new long[0]));
      assertThrows(wrong, () -> reader.nextRanges(new long[1]));
      assertThrows(wrong, () -> reader.skip(-1));
      assertThrows(wrong, () -> reader.windowOffsets(500, 10, new int[9]));
      assertThrows(wrong, () -> reader.windowOffsets(500, -1, new int[9]));
      assertThrows(wrong, () -> reader.windowMask(500, 65, new long[1]));
      assertThrows(wrong, () -> reader.windowMask(500, Integer.MAX_VALUE, new long[1]));
      assertThrows(IndexOutOfBoundsException.class, () -> reader.nextPositions(new long[4], 2, 3));
      assertThrows(NullPointerException.class, () -> reader.nextPositions(null));
      assertEquals(1, reader.nextLong());
    }
  }

  @Test
  void anActionThatThrowsHasTakenOnlyItsOwnPosition() {
    try (Selection selection = Selection.fromRanges(0, 999);
        SelectionReader reader = selection.reader()) {
      LongConsumer stopAt40 =
          position -> {
            if (position == 40) {
              throw new ArithmeticException();
            }
          };
      assertThrows(ArithmeticException.class, () -> reader.forEachRemaining(stopAt40));
      assertEquals(41, reader.nextLong());
    }
  }

  /** The reader goes on after the last range that it wrote, whatever the array then holds. */
  @Test
  void aThreadThatWritesToTheArrayDoesNotMoveTheReader() throws InterruptedException {
    long[] bounds = new long[2 * 3000];
    AtomicBoolean stop = new AtomicBoolean();
    Thread writer =
        new Thread(
            () -> {
              while (!stop.get()) {
                bounds[bounds.length - 1] = 0;
              }
            });
    try (Selection selection =
            Selection.fromPositions(LongStream.range(0, 4000).map(i -> 2 * i).toArray());
        SelectionReader reader = selection.reader()) {
      writer.start();
      for (int round = 0; round < 20_000; round++) {
        reader.seek(0);
        assertEquals(3000, reader.nextRanges(bounds));
        assertEquals(2 * 3000, reader.nextLong());
      }
    } finally {
      stop.set(true);
      writer.join();
    }
  }

  @Test
  void aWindowOfAMillionRowsIsWrittenWhole() {
    int length = 1_000_003;
    BitSet expected = new BitSet();
    for (int row = 0; row < length; row += 3) {
      expected.set(row);
    }
    try (Selection selection = Selection.fromPositions(expected.stream().asLongStream().toArray());
        SelectionReader reader = selection.reader()) {
      long[] mask = new long[(length + 63) / 64];
      Arrays.fill(mask, -1);
      assertEquals(expected.cardinality(), reader.windowMask(0, length, mask));
      assertEquals(expected, BitSet.valueOf(mask));
      int[] offsets = new int[expected.cardinality()];
      assertEquals(offsets.length, reader.windowOffsets(0, length, offsets));
      assertArrayEquals(expected.stream().toArray(), offsets);
    }
  }

  @Test
  void aReaderOutlivesItsSelection() {
    Selection selection = Selection.fromPositions(2760);
    try (SelectionReader reader = selection.reader()) {
      selection.close();
      int[] offsets = new int[2048];
      assertEquals(1, reader.windowOffsets(2048, 2048, offsets));
      assertEquals(2760, 2048 + offsets[0]);
    }
  }
}
