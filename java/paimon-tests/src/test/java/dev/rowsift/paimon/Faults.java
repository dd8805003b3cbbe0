package dev.rowsift.paimon;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes native reads fail at one step: 0 is the opening, and then come the batches and the end. */
public final class Faults {
  /** The ways to fail, with the reason that each must be counted under. */
  public enum Kind {
    CORRUPT(FallbackReason.CORRUPT, "CorruptDataException"),
    UNSUPPORTED(FallbackReason.FILE_FEATURE, "UnsupportedFeatureException"),
    LIMIT(FallbackReason.LIMIT, "LimitExceededException"),
    PANIC(FallbackReason.INTERNAL, "InternalException"),
    JAVA_BUG(FallbackReason.INTERNAL, null);

    public final FallbackReason reason;
    private final String className;

    Kind(FallbackReason reason, String className) {
      this.reason = reason;
      this.className = className;
    }

    public Throwable create() throws ReflectiveOperationException {
      if (className == null) {
        return new ArrayIndexOutOfBoundsException("injected");
      }
      Constructor<?> constructor =
          Class.forName("dev.rowsift.paimon.internal." + className)
              .getDeclaredConstructor(String.class);
      constructor.setAccessible(true);
      return (Throwable) constructor.newInstance("injected");
    }
  }

  /** What a test checks of a read while it fails. */
  public interface Check {
    void run() throws Exception;
  }

  public static final List<Kind> KINDS = Collections.unmodifiableList(Arrays.asList(Kind.values()));

  private final long step;
  private final Throwable failure;
  private final AtomicInteger hits = new AtomicInteger();
  private int mostHits = Integer.MAX_VALUE;

  public Faults(long step, Throwable failure) {
    this.step = step;
    this.failure = failure;
  }

  /**
   * Runs a check once for each step that its reads reach, failing them there, and checks that each
   * failure was counted.
   *
   * @param kinds are taken in turn
   * @param mostFiles how many of the files that reach a step fail at it
   * @return the number of steps
   */
  public static int atEveryStep(List<Kind> kinds, int mostFiles, Check check) throws Exception {
    for (int step = 0; ; step++) {
      Kind kind = kinds.get(step % kinds.size());
      Faults faults = new Faults(step, kind.create());
      faults.mostHits = mostFiles;
      Map<FallbackReason, Long> expected = new EnumMap<>(FallbackReason.class);
      expected.putAll(RowsiftPaimon.fallbacks());
      try {
        faults.during(
            () -> {
              check.run();
              return null;
            });
      } catch (AssertionError | Exception e) {
        throw new AssertionError(kind + " at step " + step + ": " + e, e);
      }
      long hits = Math.min(faults.hits.get(), mostFiles);
      if (hits == 0) {
        return step;
      }
      expected.merge(kind.reason, hits, Long::sum);
      assertEquals(expected, RowsiftPaimon.fallbacks());
    }
  }

  public <T> T during(Callable<T> action) throws Exception {
    NativeReader.probe = this::fail;
    try {
      return action.call();
    } finally {
      NativeReader.probe = null;
    }
  }

  private void fail(long reached) throws IOException {
    if (reached != step || hits.getAndIncrement() >= mostHits) {
      return;
    }
    if (failure instanceof IOException) {
      throw (IOException) failure;
    }
    if (failure instanceof Error) {
      throw (Error) failure;
    }
    throw (RuntimeException) failure;
  }
}
