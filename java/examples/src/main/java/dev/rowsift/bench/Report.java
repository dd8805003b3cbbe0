package dev.rowsift.bench;

import dev.rowsift.Rowsift;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;
import org.roaringbitmap.RoaringBitmap;

/** Runs the benchmarks, and prints their tables in Markdown. */
public final class Report {
  private static final int MILLIS = 100;

  private Report() {}

  /** Takes Paimon's wide sample file, and the tables that are wanted if not all are. */
  public static void main(String[] arguments) throws IOException, RunnerException {
    List<String> tables = Arrays.asList(arguments).subList(1, arguments.length);
    if (tables.isEmpty()) {
      tables = Arrays.asList("ranges", "small", "walk", "scale", "parquet");
    }
    System.out.println("JDK " + System.getProperty("java.version") + ", " + Rowsift.kernelName());
    for (String table : tables) {
      switch (table) {
        case "ranges":
          ranges();
          break;
        case "small":
          small();
          break;
        case "walk":
          walk();
          break;
        case "scale":
          scale();
          break;
        case "parquet":
          parquet(arguments[0]);
          break;
        default:
          throw new IllegalArgumentException("no table is named " + table);
      }
    }
  }

  private static List<String> allShapes() {
    List<String> shapes = Shapes.generated();
    shapes.addAll(Shapes.real());
    return shapes;
  }

  private static void ranges() throws RunnerException {
    RangesBenchmark.Way[] ways = RangesBenchmark.Way.values();
    header("Bitmap to ranges, microseconds", "shape", ways, "x best loop", "x containers");
    List<double[]> fragmented = new ArrayList<>();
    for (String shape : allShapes()) {
      Map<RangesBenchmark.Way, Double> times =
          new Timer(RangesBenchmark.class, MILLIS).with("shape", shape).medians(ways);
      double[] ratios = rangesRow(shape, times, 1e3);
      if (Shapes.generated().contains(shape) && !shape.equals("one run")) {
        fragmented.add(ratios);
      }
    }
    System.out.printf(
        "%nGeometric mean of the generated shapes but one run: %sx the best loop, %sx containers%n",
        number(geometricMean(fragmented, 0)), number(geometricMean(fragmented, 1)));
  }

  private static void small() throws RunnerException {
    RangesBenchmark.Way[] ways = {
      RangesBenchmark.Way.ROWSIFT,
      RangesBenchmark.Way.ITERATOR,
      RangesBenchmark.Way.BATCHES,
      RangesBenchmark.Way.CONTAINERS
    };
    header(
        "Small bitmaps to ranges, nanoseconds", "positions", ways, "x best loop", "x containers");
    for (int positions = 16; positions <= 1024; positions *= 2) {
      Timer timer = new Timer(RangesBenchmark.class, MILLIS).with("shape", "1 of every 10");
      rangesRow(positions, timer.with("rows", 10 * positions).medians(ways), 1);
    }
  }

  /** Returns how many times faster rowsift is than the best loop over positions, and the port. */
  private static double[] rangesRow(
      Object name, Map<RangesBenchmark.Way, Double> times, double unit) {
    double loop =
        times.entrySet().stream()
            .filter(time -> time.getKey().isLoop())
            .mapToDouble(Map.Entry::getValue)
            .min()
            .getAsDouble();
    double ours = times.get(RangesBenchmark.Way.ROWSIFT);
    double[] ratios = {loop / ours, times.get(RangesBenchmark.Way.CONTAINERS) / ours};
    row(name, times, unit, ratios);
    return ratios;
  }

  private static void walk() throws IOException, RunnerException {
    WalkBenchmark.Way[] ways = WalkBenchmark.Way.values();
    header("Walking, nanoseconds per position", "shape", ways, "x iterator");
    for (String shape : allShapes()) {
      walkRow(shape, shape, Shapes.ROWS, ways, MILLIS);
    }
  }

  private static void scale() throws IOException, RunnerException {
    WalkBenchmark.Way[] ways = {WalkBenchmark.Way.ROWSIFT, WalkBenchmark.Way.ITERATOR};
    header("Walking the mixed shape, nanoseconds per position", "rows", ways, "x iterator");
    for (int rows = Shapes.ROWS; rows <= 100 * Shapes.ROWS; rows *= 10) {
      walkRow(String.format(Locale.ROOT, "%,d", rows), "mixed", rows, ways, 2 * MILLIS);
    }
  }

  private static void walkRow(
      String name, String shape, int rows, WalkBenchmark.Way[] ways, int millis)
      throws IOException, RunnerException {
    long positions =
        Arrays.stream(Shapes.load(shape, rows)).mapToLong(RoaringBitmap::getLongCardinality).sum();
    Map<WalkBenchmark.Way, Double> times =
        new Timer(WalkBenchmark.class, millis)
            .with("shape", shape)
            .with("rows", rows)
            .medians(ways);
    double ratio = times.get(WalkBenchmark.Way.ITERATOR) / times.get(WalkBenchmark.Way.ROWSIFT);
    row(name, times, positions, ratio);
  }

  private static void parquet(String file) throws RunnerException {
    ParquetBenchmark.Way[] ways = ParquetBenchmark.Way.values();
    header("Parquet rows into Java, milliseconds", "selection", ways);
    for (String shape : Arrays.asList("random 1%", "random 50%", "one run")) {
      Timer timer = new Timer(ParquetBenchmark.class, 2 * MILLIS).with("file", file);
      row(shape, timer.with("shape", shape).medians(ways), 1e6);
    }
  }

  private static double geometricMean(List<double[]> rows, int column) {
    return Math.exp(
        rows.stream().mapToDouble(row -> Math.log(row[column])).average().getAsDouble());
  }

  private static void header(String title, String first, Enum<?>[] ways, String... ratios) {
    List<String> cells = new ArrayList<>(Collections.singleton(first));
    for (Enum<?> way : ways) {
      cells.add(way.name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }
    cells.addAll(Arrays.asList(ratios));
    System.out.printf("%n%s%n%n", title);
    print(cells);
    System.out.println("|---|" + String.join("", Collections.nCopies(cells.size() - 1, "--:|")));
  }

  private static void row(Object name, Map<?, Double> times, double unit, double... ratios) {
    List<String> cells = new ArrayList<>(Collections.singleton(name.toString()));
    times.values().forEach(time -> cells.add(number(time / unit)));
    Arrays.stream(ratios).forEach(ratio -> cells.add(number(ratio)));
    print(cells);
  }

  private static void print(List<String> cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  private static String number(double value) {
    return new BigDecimal(value, new MathContext(3)).toPlainString();
  }
}
