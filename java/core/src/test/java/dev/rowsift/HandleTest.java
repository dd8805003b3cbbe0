package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandleTest {
  private static final int THREADS = 8;

  private ArraySource source;

  /** No test holds a handle for longer than it runs, so what is left over has been abandoned. */
  private static void awaitNoNativeMemory() throws InterruptedException {
    for (int tries = 0; tries < 200 && Rowsift.liveNativeBytes() > 0; tries++) {
      System.gc();
      Thread.sleep(20);
    }
    assertEquals(0, Rowsift.liveNativeBytes());
  }

  @BeforeEach
  void startFromNothing() throws IOException, InterruptedException {
    awaitNoNativeMemory();
    source = new ArraySource(Inputs.file("two-groups.parquet"));
  }

  @AfterEach
  void everythingWasFreed() {
    assertEquals(0, Rowsift.liveNativeBytes());
  }

  @Test
  void everyCallWorksUntilCloseAndThenThrows() throws Throwable {
    for (Method method : Opened.calls()) {
      Opened opened = new Opened(source);
      opened.call(method);
      opened.close();
      opened.close();
      assertFails(IllegalStateException.class, "is closed", () -> opened.call(method));
    }
  }

  /** Readers are shared here too, against the rules: that may throw, but must not crash. */
  @Test
  void closeMayRaceEveryOtherCall() throws Exception {
    List<Method> calls = Opened.calls();
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    AtomicInteger served = new AtomicInteger();
    AtomicInteger refused = new AtomicInteger();
    // Gives the others their chance while a call is inside the library.
    source.hook = requests -> Thread.yield();
    for (int round = 0; round < 500; round++) {
      Opened opened = new Opened(source);
      CyclicBarrier start = new CyclicBarrier(THREADS);
      List<Future<?>> threads = new ArrayList<>();
      for (int thread = 0; thread < THREADS; thread++) {
        Random random = new Random(round * THREADS + thread);
        int closeAt = thread < 2 ? random.nextInt(30) : -1;
        threads.add(
            pool.submit(
                () -> {
                  start.await();
                  for (int step = 0; step < 30; step++) {
                    if (step == closeAt) {
                      opened.close();
                    }
                    Method method = calls.get(random.nextInt(calls.size()));
                    (tryCall(opened, method) ? served : refused).incrementAndGet();
                  }
                  return null;
                }));
      }
      for (Future<?> thread : threads) {
        thread.get();
      }
    }
    pool.shutdown();
    assertTrue(served.get() > 1000 && refused.get() > 1000, served + " and " + refused);
  }

  private static boolean tryCall(Opened opened, Method method) {
    try {
      opened.call(method);
      return true;
    } catch (IllegalStateException | NoSuchElementException e) {
      return false;
    } catch (Throwable e) {
      boolean sharedBuffer = method.getDeclaringClass() == SelectionReader.class;
      if (sharedBuffer && e instanceof ArrayIndexOutOfBoundsException) {
        return false;
      }
      throw new AssertionError(method.toString(), e);
    }
  }

  @Test
  void threadsShareAFileAndASelection() throws IOException {
    try (ParquetFile file = ParquetFile.open(source);
        Selection some = Selection.fromRanges(90, 109)) {
      IntStream.range(0, 200)
          .parallel()
          .forEach(
              round -> {
                try {
                  ParquetReader reader = file.reader(some, null, new ParquetOptions());
                  assertEquals(
                      Values.expectedRows(LongStream.range(90, 110)), Values.drain(reader));
                } catch (IOException e) {
                  throw new AssertionError(e);
                }
              });
    }
  }

  @Test
  void whatIsNeverClosedIsFreedEvenIfItsSourceRefersToIt() throws Exception {
    abandonHandles();
    awaitNoNativeMemory();
  }

  private static void abandonHandles() throws IOException {
    ArraySource own = new ArraySource(Inputs.file("two-groups.parquet"));
    Opened opened = new Opened(own);
    assertTrue(Rowsift.liveNativeBytes() > 0);
    own.hook = requests -> opened.close();
  }
}
