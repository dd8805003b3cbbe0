package dev.rowsift.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiPredicate;
import org.roaringbitmap.RoaringBitmap;

/** The bitmaps that are timed: generated shapes, and the data sets of the corpus. */
final class Shapes {
  static final int ROWS = 1_200_000;

  private static final String CORPUS = System.getenv("ROWSIFT_CORPUS");
  private static final String MIXED = "mixed";
  private static final Map<String, BiPredicate<Integer, SplittableRandom>> PURE =
      new LinkedHashMap<>();

  static {
    PURE.put("9 of every 10", (row, random) -> row % 10 < 9);
    PURE.put("1 of every 10", (row, random) -> row % 10 < 1);
    PURE.put("one run", (row, random) -> true);
    PURE.put("runs of 31", (row, random) -> row % 32 < 31);
    PURE.put("runs of 256", (row, random) -> row % 257 < 256);
    PURE.put("random 1%", (row, random) -> random.nextDouble() < 0.01);
    PURE.put("random 50%", (row, random) -> random.nextDouble() < 0.5);
    PURE.put("random 90%", (row, random) -> random.nextDouble() < 0.9);
  }

  private Shapes() {}

  static List<String> generated() {
    List<String> names = new ArrayList<>(PURE.keySet());
    names.add(MIXED);
    return names;
  }

  static List<String> real() {
    List<String> names = new ArrayList<>();
    if (CORPUS == null) {
      System.err.println("SKIPPED: the real data sets, since ROWSIFT_CORPUS is not set");
      return names;
    }
    for (String file : Paths.get(CORPUS, "real").toFile().list()) {
      names.add(file.replace(".bin", ""));
    }
    names.sort(null);
    return names;
  }

  /** One bitmap that chooses among {@code rows}, or all those of a data set. */
  static RoaringBitmap[] load(String name, int rows) throws IOException {
    if (generated().contains(name)) {
      return new RoaringBitmap[] {generate(name, rows)};
    }
    ByteBuffer rest = ByteBuffer.wrap(Files.readAllBytes(Paths.get(CORPUS, "real", name + ".bin")));
    List<RoaringBitmap> bitmaps = new ArrayList<>();
    while (rest.hasRemaining()) {
      RoaringBitmap bitmap = new RoaringBitmap();
      bitmap.deserialize(rest.slice());
      rest.position(rest.position() + bitmap.serializedSizeInBytes());
      bitmaps.add(bitmap);
    }
    return bitmaps.toArray(new RoaringBitmap[0]);
  }

  /** The mixed shape has each of the others in turn, for 50,000 rows. */
  static RoaringBitmap generate(String name, int rows) {
    List<BiPredicate<Integer, SplittableRandom>> stretches = new ArrayList<>(PURE.values());
    if (!name.equals(MIXED)) {
      stretches.replaceAll(other -> PURE.get(name));
    }
    SplittableRandom random = new SplittableRandom(1);
    RoaringBitmap bitmap = new RoaringBitmap();
    for (int row = 0; row < rows; row++) {
      if (stretches.get(row / 50_000 % stretches.size()).test(row, random)) {
        bitmap.add(row);
      }
    }
    bitmap.runOptimize();
    return bitmap;
  }
}
