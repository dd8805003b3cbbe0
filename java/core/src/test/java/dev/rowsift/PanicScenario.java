package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static dev.rowsift.Failures.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Runs on a library that was built to panic on request. */
final class PanicScenario {
  private PanicScenario() {}

  /** Makes the next entry point that this thread calls panic, before it looks at an argument. */
  private static native void armPanic();

  public static void main(String[] arguments) throws IOException {
    NativeLibrary.require();
    behindEveryNative();
    insideASource();
    inTheMiddleOfARead(1);
    inTheMiddleOfARead(3);
    behindAnArrowCallback();
    asACountOfCrossings();
    assertEquals(0, Rowsift.liveNativeBytes());
    System.out.println("survived");
  }

  private static void behindEveryNative() {
    Method[] natives =
        Arrays.stream(Native.class.getDeclaredMethods())
            .filter(method -> Modifier.isNative(method.getModifiers()))
            .toArray(Method[]::new);
    assertTrue(natives.length > 0);
    for (Method method : natives) {
      Object[] zeros =
          Arrays.stream(method.getParameterTypes())
              .map(type -> Array.get(Array.newInstance(type, 1), 0))
              .toArray();
      method.setAccessible(true);
      armPanic();
      Throwable thrown =
          assertThrows(InvocationTargetException.class, () -> method.invoke(null, zeros))
              .getCause();
      assertInstanceOf(InternalException.class, thrown, method.getName());
      assertMentions("injected panic", thrown.getMessage());
    }
  }

  private static void insideASource() throws IOException {
    ArraySource source = new ArraySource(Inputs.rows());
    source.hook = requests -> armPanic();
    Throwable cause = assertThrows(IOException.class, () -> ParquetFile.open(source)).getCause();
    assertInstanceOf(InternalException.class, cause);
  }

  /** A panic that is armed once the requests are filled unwinds through the whole reader. */
  private static void inTheMiddleOfARead(int threads) throws IOException {
    ArraySource source = new ArraySource(Inputs.rows());
    ParquetOptions options = new ParquetOptions().readAhead(0).threads(threads);
    try (ParquetFile file = ParquetFile.open(source);
        ParquetReader reader = file.reader(null, null, options)) {
      reader.next();
      source.afterRead = PanicScenario::armPanic;
      assertFails(InternalException.class, "injected panic", reader::next);
      source.afterRead = () -> {};
      assertFails(InternalException.class, "panicked", reader::next);
      assertFails(InternalException.class, "panicked", () -> reader.skip(1));
      assertEquals(Inputs.ROWS, Values.drain(file.reader(null, null, options)).size());
    }
  }

  private static void behindAnArrowCallback() throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ParquetFile file = ParquetFile.open(Inputs.rows());
        ArrowReader arrow =
            file.reader(null, null, new ParquetOptions())
                .exportStream(at -> Data.importArrayStream(allocator, ArrowArrayStream.wrap(at)))) {
      assertTrue(arrow.loadNextBatch());
      armPanic();
      assertMentions("panic", assertThrows(IOException.class, arrow::loadNextBatch).getMessage());
    }
  }

  /** An armed panic marks the next crossing, so the calls before it made none. */
  private static void asACountOfCrossings() {
    int crossings = 20;
    long served = 0;
    try (Selection selection = Selection.fromRanges(0, 999_999);
        SelectionReader reader = selection.reader()) {
      for (int crossing = 0; crossing < crossings; crossing++) {
        long last = 0;
        for (int step = 0; step < 10_000 + 100 * crossing; step++) {
          last = reader.nextLong();
        }
        armPanic();
        assertFails(
            InternalException.class,
            "injected panic",
            () -> reader.forEachRemaining((long position) -> {}));
        served += reader.nextLong() - last;
      }
    }
    assertTrue(served > 100 * crossings, served + " positions for " + crossings + " crossings");
  }
}
