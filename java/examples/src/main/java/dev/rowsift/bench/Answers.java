package dev.rowsift.bench;

/** Stops a benchmark whose answer is wrong. */
final class Answers {
  private Answers() {}

  static long check(long expected, long actual) {
    if (expected != actual) {
      throw new AssertionError("the answer is " + actual + ", and should be " + expected);
    }
    return actual;
  }
}
