package dev.rowsift.paimon;

import dev.rowsift.MemoryBudget;

/** The one budget of this class loader's readers. The first of them fixes its size. */
final class SharedMemory {
  private static volatile MemoryBudget budget;

  private SharedMemory() {}

  /** Needs the native library, which the other methods never load. */
  static synchronized MemoryBudget budget(long bytes) {
    if (budget == null) {
      budget = new MemoryBudget(bytes);
    }
    return budget;
  }

  static long limit() {
    return budget == null ? Settings.memoryBudget() : budget.limit();
  }

  static long used() {
    return budget == null ? 0 : budget.used();
  }

  static long peak() {
    return budget == null ? 0 : budget.peak();
  }
}
