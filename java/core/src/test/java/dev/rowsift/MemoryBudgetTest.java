package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static ParquetReader begun(MemoryBudget budget) throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.rows())) {
      ParquetReader reader =
          file.reader(null, null, new ParquetOptions().memoryBudget(budget).batchSize(10));
      reader.next();
      return reader;
    }
  }

  @Test
  void theReaderThatWouldPassItFailsUntilAnotherCloses() throws IOException {
    List<ParquetReader> readers = new ArrayList<>();
    try (MemoryBudget budget = new MemoryBudget(4 << 20)) {
      assertFails(
          LimitExceededException.class,
          "memory budget of 4194304",
          () -> {
            while (readers.size() < 1000) {
              readers.add(begun(budget));
            }
          });
      assertTrue(readers.size() > 1 && budget.used() > budget.limit() / 2);
      readers.forEach(ParquetReader::close);
      assertEquals(Inputs.ROWS - 10, Values.drain(begun(budget)).size());
      assertTrue(budget.peak() > budget.limit() / 2 && budget.peak() <= budget.limit());
    }
  }

  @Test
  void closedAndAbandonedReadersGiveEverythingBack() throws Exception {
    try (MemoryBudget budget = new MemoryBudget(1 << 30)) {
      begun(budget).close();
      assertEquals(0, budget.used());
      ParquetReader[] abandoned = {begun(budget)};
      assertTrue(budget.used() > 0);
      abandoned[0] = null;
      for (int tries = 0; tries < 500 && budget.used() > 0; tries++) {
        System.gc();
        Thread.sleep(10);
      }
      assertEquals(0, budget.used());
    }
  }

  @Test
  void aClosedBudgetServesOnlyTheReadersThatHaveIt() throws IOException {
    MemoryBudget budget = new MemoryBudget(1 << 30);
    ParquetReader reader = begun(budget);
    budget.close();
    assertEquals(Inputs.ROWS - 10, Values.drain(reader).size());
    assertFails(IllegalStateException.class, "memory budget is closed", () -> begun(budget));
    assertFails(IllegalStateException.class, "memory budget is closed", budget::used);
    assertFails(IllegalArgumentException.class, "positive", () -> new MemoryBudget(0));
  }
}
