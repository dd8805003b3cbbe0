package dev.rowsift;

/** Runs work with almost no stack left, and then with one frame more each time. */
final class StackEnd {
  /** What is tried. */
  interface Work {
    void run() throws Exception;
  }

  private final Work work;
  private int successesLeft;
  private int overflows;
  private Throwable unexpected;

  private StackEnd(Work work, int successes) {
    this.work = work;
    successesLeft = successes;
  }

  /** Goes on until it has worked that many times. It may fail only by overflowing, and must. */
  static void approach(int successes, Work work) {
    StackEnd end = new StackEnd(work, successes);
    end.descend();
    if (end.unexpected != null) {
      throw new AssertionError("after " + end.overflows + " overflows", end.unexpected);
    }
    if (end.overflows == 0 || end.successesLeft > 0) {
      throw new AssertionError(end.overflows + " overflows, " + end.successesLeft + " tries left");
    }
  }

  /** Calls nothing but the work, since any other call could overflow too. */
  private void descend() {
    try {
      descend();
    } catch (StackOverflowError end) {
      // The work starts here.
    }
    if (successesLeft > 0 && unexpected == null) {
      try {
        work.run();
        successesLeft--;
      } catch (StackOverflowError expected) {
        overflows++;
      } catch (Throwable thrown) {
        unexpected = thrown;
      }
    }
  }
}
