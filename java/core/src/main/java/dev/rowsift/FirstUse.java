package dev.rowsift;

import java.util.Arrays;
import java.util.List;

/**
 * Runs static initializers only when there is room for them.
 *
 * <p>A class whose initializer runs out of stack or heap is unusable for the life of its class
 * loader, whether it is ours or one of the JDK's that loading needs. So the first use finds out
 * beforehand, where the error does no harm. No class that it passes on the way here may have a
 * static initializer.
 */
final class FirstUse {
  /** About 24 KiB once they are compiled, and 60 KiB before. */
  private static final int FRAMES = 300;

  private static final int HEAP_BYTES = 1 << 20;

  /** Keeps the compiler from dropping work that has no other effect. */
  private static volatile Object witness;

  private FirstUse() {}

  /** Throws {@link StackOverflowError} or {@link OutOfMemoryError} unless loading will fit. */
  static void checkRoom() {
    long seed = System.nanoTime();
    descend(FRAMES, seed, seed, seed, seed, seed, seed, seed);
    witness = new byte[HEAP_BYTES];
    witness = null;
  }

  /** Each argument is needed after the call, so it takes stack in compiled code too. */
  private static long descend(int frames, long a, long b, long c, long d, long e, long f, long g) {
    if (frames == 0) {
      witness = null;
      return a;
    }
    long below = descend(frames - 1, b + 1, c + 2, d + 3, e + 4, f + 5, g + 6, a + 7);
    return ((((((below ^ a) * b) ^ c) * d) ^ e) * f) ^ g;
  }

  static void initializeClasses() throws ClassNotFoundException {
    for (Class<?> type : classes()) {
      Class.forName(type.getName());
    }
  }

  /** Each class of this package that has a static initializer. */
  static List<Class<?>> classes() throws ClassNotFoundException {
    return Arrays.asList(
        BitmapFormat.class,
        Counter.class,
        Field.class,
        FieldType.class,
        Handle.class,
        Handle.Kind.class,
        Int96.class,
        Op.class,
        PhysicalType.class,
        Precision.class,
        SelectionReader.class,
        // javac keeps the table of a switch over an enum in a class of its own.
        Class.forName(BatchStorage.class.getName() + "$1"));
  }
}
