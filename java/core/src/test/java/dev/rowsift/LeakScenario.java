package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import javax.management.JMException;
import javax.management.ObjectName;

/** Opens 100,000 files, ends each early or badly, and compares the process before and after. */
final class LeakScenario {
  private static final int OPENS = 100_000;
  private static final IOException FAILURE = new IOException("the source failed");

  private final Path path = Inputs.file("two-groups.parquet");
  private final byte[] bytes;

  private LeakScenario() throws IOException {
    bytes = Files.readAllBytes(path);
  }

  public static void main(String[] arguments) throws IOException, JMException {
    LeakScenario scenario = new LeakScenario();
    // The JVM itself grows while it loads and compiles.
    scenario.open(OPENS / 10);
    long references = jniReferences();
    try (ParquetFile file = ParquetFile.open(scenario.path)) {
      assertEquals(200, file.rows());
      assertEquals(1, scenario.descriptors());
    }
    long resident = residentBytes();

    scenario.open(OPENS);

    assertEquals(0, Rowsift.liveNativeBytes());
    assertEquals(0, scenario.descriptors());
    long growth = residentBytes() - resident;
    assertTrue(growth < 64L * OPENS, "the process grew by " + growth + " bytes");
    // The JVM's own come and go by a few, and a leak on any one path would leave thousands.
    long added = jniReferences() - references;
    assertTrue(added < 200, added + " more JNI references");
    System.out.println("nothing leaked");
  }

  private void open(int files) throws IOException {
    for (int round = 0; round < files; round++) {
      ArraySource source = new ArraySource(bytes);
      if (round % 10 == 0) {
        source.failWith(FAILURE);
        assertSame(
            FAILURE, assertThrows(IOException.class, () -> ParquetFile.open(source)).getCause());
        continue;
      }
      boolean fromPath = round % 10 < 4;
      ParquetOptions options = new ParquetOptions().batchSize(3).threads(round % 101 == 0 ? 2 : 1);
      try (ParquetFile file = fromPath ? ParquetFile.open(path) : ParquetFile.open(source);
          Selection rows = Selection.fromRanges(round % 200, 199);
          ParquetReader reader = file.reader(rows, null, options)) {
        if (round % 10 > 7) {
          source.failWith(FAILURE);
          assertThrows(IOException.class, reader::next);
        } else if (round % 3 == 0) {
          assertEquals(round % 200, ((LongColumn) reader.next().column(0)).get(0));
        } else if (round % 3 == 1) {
          reader.exportStream(address -> null);
        }
      }
    }
  }

  /** Those of the Parquet file alone, since the JVM opens files of its own at any moment. */
  private int descriptors() throws IOException {
    int count = 0;
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      try {
        count += Files.isSameFile(descriptor.toPath(), path) ? 1 : 0;
      } catch (NoSuchFileException closedMeanwhile) {
        continue;
      }
    }
    return count;
  }

  private static long residentBytes() throws IOException {
    return Files.readAllLines(Paths.get("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  /** The global references, strong and weak, that a thread dump counts. */
  private static long jniReferences() throws JMException {
    Object dump =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    return Arrays.stream(dump.toString().split("\n"))
        .filter(line -> line.startsWith("JNI global ref"))
        .flatMap(line -> Arrays.stream(line.split("\\D+")).skip(1))
        .mapToLong(Long::parseLong)
        .reduce(Long::sum)
        .getAsLong();
  }
}
