package dev.rowsift.paimon.bench;

import dev.rowsift.paimon.PaimonSelections;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.paimon.fs.Path;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;

/** Times {@link PaimonSelections} beside Paimon's own loops, from the caller's bitmap on. */
public final class LoopBenchmark {
  private static final int POSITIONS = 1_200_000;
  private static final int BATCH = 1024;
  private static final int ROUNDS = 9;
  private static final long ROUND_NANOS = 15_000_000;

  /** Returns a checksum of all that it consumed. */
  private interface Loop {
    long run() throws IOException;
  }

  private LoopBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    Map<String, int[]> shapes = shapes();
    // The first time through only warms up.
    for (boolean print : new boolean[] {false, true}) {
      if (print) {
        System.out.println(
            "| shape | `toRangeList`, µs | rowsift, µs | speed-up"
                + " | `selection`, µs | rowsift, µs | speed-up |\n|---|--:|--:|--:|--:|--:|--:|");
      }
      for (Map.Entry<String, int[]> shape : shapes.entrySet()) {
        RoaringBitmap32 narrow = RoaringBitmap32.bitmapOf(shape.getValue());
        // An index returns its bitmap run-optimized, as this does.
        RoaringNavigableMap64 wide = narrow.toNavigable64();
        String ranges =
            race(() -> sum(wide.toRangeList()), () -> sum(PaimonSelections.toRangeList(wide)));
        String records =
            race(
                () -> sum(new Numbers(), batch -> batch.selection(narrow)),
                () -> sum(PaimonSelections.select(new Numbers(), narrow), batch -> batch));
        if (print) {
          System.out.println("| " + shape.getKey() + ranges + records + " |");
        }
      }
    }
  }

  private static Map<String, int[]> shapes() {
    SplittableRandom random = new SplittableRandom(1);
    Map<String, int[]> shapes = new LinkedHashMap<>();
    shapes.put("9 of every 10", where(i -> i % 10 != 9));
    shapes.put("1 of every 10", where(i -> i % 10 == 9));
    shapes.put("random 50%", where(i -> random.nextBoolean()));
    shapes.put("random 1%", where(i -> random.nextInt(100) == 0));
    shapes.put("random 0.01%", where(i -> random.nextInt(10_000) == 0));
    shapes.put("runs of 31", where(i -> i % 32 != 31));
    shapes.put("runs of 256", where(i -> i % 257 != 256));
    shapes.put("one run", where(i -> true));
    shapes.put("one row", where(i -> i == POSITIONS - 1));
    return shapes;
  }

  private static int[] where(IntPredicate selected) {
    return IntStream.range(0, POSITIONS).filter(selected).toArray();
  }

  private static String race(Loop stock, Loop ours) throws IOException {
    long expected = stock.run();
    Samples stockTimes = new Samples();
    Samples ourTimes = new Samples();
    for (int round = 0; round < ROUNDS; round++) {
      stockTimes.add(micros(stock, expected));
      ourTimes.add(micros(ours, expected));
    }
    return String.format(
        Locale.ROOT,
        " | %,.2f | %,.2f | %.1fx",
        stockTimes.median(),
        ourTimes.median(),
        stockTimes.median() / ourTimes.median());
  }

  private static double micros(Loop loop, long expected) throws IOException {
    long start = System.nanoTime();
    long runs = 0;
    // The clock is read between ever longer stretches, since it costs as much as the quickest loop.
    do {
      for (long end = 2 * runs + 1; runs < end; runs++) {
        if (loop.run() != expected) {
          throw new AssertionError("the loops disagree");
        }
      }
    } while (System.nanoTime() - start < ROUND_NANOS);
    return (System.nanoTime() - start) / 1e3 / runs;
  }

  private static long sum(List<Range> ranges) {
    long sum = 0;
    for (Range range : ranges) {
      sum += range.from * 31 + range.to;
    }
    return sum;
  }

  private static long sum(
      FileRecordReader<Object> source, UnaryOperator<FileRecordIterator<Object>> select)
      throws IOException {
    long sum = 0;
    try (FileRecordReader<Object> reader = source) {
      for (FileRecordIterator<Object> all = reader.readBatch();
          all != null;
          all = reader.readBatch()) {
        FileRecordIterator<Object> batch = select.apply(all);
        while (batch.next() != null) {
          sum += batch.returnedPosition();
        }
        batch.releaseBatch();
      }
    }
    return sum;
  }

  /** A file whose records cost nothing to read, so that only the selecting is timed. */
  private static final class Numbers implements FileRecordReader<Object> {
    private int start;

    @Override
    public FileRecordIterator<Object> readBatch() {
      int first = start;
      start = Math.min(POSITIONS, first + BATCH);
      return first < start ? new Span(first, start) : null;
    }

    @Override
    public void close() {}
  }

  private static final class Span implements FileRecordIterator<Object> {
    private final int end;
    private int next;

    Span(int first, int end) {
      this.end = end;
      next = first;
    }

    @Override
    public Object next() {
      if (next == end) {
        return null;
      }
      next++;
      return this;
    }

    @Override
    public long returnedPosition() {
      return next - 1;
    }

    @Override
    public Path filePath() {
      return null;
    }

    @Override
    public void releaseBatch() {}
  }
}
