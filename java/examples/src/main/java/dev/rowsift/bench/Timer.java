package dev.rowsift.bench;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;

/** Has JMH time the ways of one case, each in JVMs of its own that take turns with the others. */
final class Timer {
  private static final int FORKS = Integer.getInteger("forks", 1);
  private static final int ITERATIONS = 5;

  private final ChainedOptionsBuilder options;

  Timer(Class<?> benchmark, int iterationMillis) {
    TimeValue iteration = TimeValue.milliseconds(iterationMillis);
    options =
        new OptionsBuilder()
            .include(benchmark.getName())
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(2 * ITERATIONS)
            .warmupTime(iteration)
            .measurementIterations(ITERATIONS)
            .measurementTime(iteration)
            .jvmArgsAppend(
                // The first touch of a page can cost a virtual machine more than the work.
                "-Xms256m",
                "-XX:+AlwaysPreTouch",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Darrow.enable_unsafe_memory_access=true",
                "-Darrow.enable_null_check_for_get=false")
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
  }

  Timer with(String parameter, Object value) {
    options.param(parameter, value.toString());
    return this;
  }

  /** Returns the median nanoseconds of each way. */
  <W extends Enum<W>> Map<W, Double> medians(W[] ways) throws RunnerException {
    ListStatistics[] samples = new ListStatistics[ways.length];
    Arrays.setAll(samples, way -> new ListStatistics());
    Map<W, Double> medians = new EnumMap<>(ways[0].getDeclaringClass());
    for (int fork = 0; fork < FORKS; fork++) {
      for (int way = 0; way < ways.length; way++) {
        ListStatistics times = samples[way];
        new Runner(
                new OptionsBuilder().parent(options.build()).param("way", ways[way].name()).build())
            .runSingle()
            .getAggregatedResult()
            .getIterationResults()
            .forEach(iteration -> times.addValue(iteration.getPrimaryResult().getScore()));
        medians.put(ways[way], times.getPercentile(50));
      }
    }
    return medians;
  }
}
