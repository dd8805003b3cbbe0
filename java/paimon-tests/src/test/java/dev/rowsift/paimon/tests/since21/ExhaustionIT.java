package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.TableReads;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With little stack or heap left, a read gives every row or the JVM's Error, and never fewer. */
class ExhaustionIT {
  private static final int ROWS = 60_000;

  /** The read is in the middle of its file when room runs out. */
  private static final int ROOMY_ROWS = 2000;

  private static Path directory;

  private RecordReader<InternalRow> reader;
  private int rows;
  private Throwable thrown;
  private Object[] ballast;

  @BeforeAll
  static void write(@TempDir Path temporary) throws Exception {
    directory = temporary;
    Tables.append(
        new Warehouse(directory)
            .create(
                "t",
                SampleRows.narrowSchema()
                    .option("scan.ignore-corrupt-files", "true")
                    .option("parquet.block.size", "50000")),
        ROWS,
        SampleRows::narrow);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stack", "heap"})
  void readIsWholeOrAnError(String scarce) throws Exception {
    List<String> lines =
        new Jvm()
            .flags(Jvm.QUICK_START, "-Xmx32m", "-Xss512k", "-XX:+UseSerialGC", "-Drowsift.mode=on")
            .run(0, ExhaustionIT.class, directory.toString(), scarce);
    assertTrue(lines.contains("an error"), lines.toString());
    assertEquals("every row", lines.get(lines.size() - 1));
  }

  /** Reads with more and more room, until a read has enough. */
  public static void main(String[] arguments) throws Exception {
    Warehouse warehouse = new Warehouse(Paths.get(arguments[0]));
    // A class whose initializer runs out of room stays unusable, so both readers run once first.
    for (String mode : new String[] {"off", "on"}) {
      ReadBuilder warm =
          TableReads.with(warehouse.table("t"), "rowsift.mode", mode).newReadBuilder();
      warm.newRead().createReader(warm.newScan().plan()).forEachRemaining(row -> row.getInt(0));
    }
    ReadBuilder all = warehouse.table("t").newReadBuilder();
    Split split = all.newScan().plan().splits().get(0);
    boolean stack = arguments[1].equals("stack");
    for (int room = 0; ; room += 1 + room / (stack ? 8 : 3)) {
      ExhaustionIT read = new ExhaustionIT();
      try (RecordReader<InternalRow> reader = all.newRead().createReader(split)) {
        read.reader = reader;
        read.readUpTo(ROOMY_ROWS);
        if (stack) {
          read.finishNearTheEndOfTheStack(room);
        } else {
          read.finishOnAFullHeap(room);
        }
      }
      if (read.thrown == null) {
        assertEquals(ROWS, read.rows, "rows with a room of " + room);
        System.out.println("every row");
        return;
      }
      if (!(stack ? StackOverflowError.class : OutOfMemoryError.class).isInstance(read.thrown)) {
        throw new AssertionError("with a room of " + room, read.thrown);
      }
      System.out.println("an error");
    }
  }

  private void readUpTo(int most) throws IOException {
    while (rows < most) {
      RecordReader.RecordIterator<InternalRow> batch = reader.readBatch();
      if (batch == null) {
        return;
      }
      for (InternalRow row = batch.next(); row != null; row = batch.next()) {
        if (row.getInt(0) != rows++) {
          throw new IllegalStateException("a row is out of place");
        }
      }
      batch.releaseBatch();
    }
  }

  /** Returns how many frames lie between this one and the end of the stack. */
  private int finishNearTheEndOfTheStack(int frames) {
    int below;
    try {
      below = finishNearTheEndOfTheStack(frames) + 1;
    } catch (StackOverflowError end) {
      below = 0;
    }
    if (below == frames) {
      try {
        readUpTo(Integer.MAX_VALUE);
      } catch (Throwable e) {
        thrown = e;
      }
    }
    return below;
  }

  private void finishOnAFullHeap(int pieces) {
    for (int length : new int[] {1 << 16, 1 << 10, 8}) {
      try {
        while (true) {
          ballast = new Object[] {ballast, new byte[length]};
        }
      } catch (OutOfMemoryError full) {
        continue;
      }
    }
    for (int i = 0; i < pieces; i++) {
      ballast = (Object[]) ballast[0];
    }
    try {
      readUpTo(Integer.MAX_VALUE);
    } catch (Throwable e) {
      thrown = e;
    } finally {
      ballast = null;
    }
  }
}
