package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.RowsiftPaimonMXBean;
import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.RemoteFiles;
import dev.rowsift.paimon.tests.TableReads;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import javax.management.JMX;
import javax.management.ObjectName;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator can see and bound. */
class OperatorsIT {
  private static final int ROWS = 4000;

  @TempDir Path directory;

  private static RowsiftPaimonMXBean bean() throws Exception {
    return JMX.newMXBeanProxy(
        ManagementFactory.getPlatformMBeanServer(),
        new ObjectName("dev.rowsift:type=Paimon"),
        RowsiftPaimonMXBean.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void jmxCountsReadsRowsAndBytes(boolean vectored) throws Exception {
    DataFile file = DataFile.wide(directory, ROWS);
    file.read().rows();
    RowsiftPaimonMXBean bean = bean();
    long reads = bean.getNativeReads();
    long rows = bean.getRows();
    long bytes = bean.getBytesFetched();
    RemoteFiles files = new RemoteFiles();
    files.vectored = vectored;
    file.read().select(RandomSelections.every(4, ROWS)).through(files).rows();
    assertEquals(reads + 1, bean.getNativeReads());
    assertEquals(rows + ROWS / 4, bean.getRows());
    // The guess at the footer may take in the end of the last page.
    assertEquals(files.touched.cardinality(), bean.getBytesFetched() - bytes, 16 << 10);

    bytes = bean.getBytesFetched();
    file.read().rows();
    assertEquals(file.path.toFile().length(), bean.getBytesFetched() - bytes, 16 << 10);

    long limits = bean.getFallbacksByReason().get("LIMIT");
    long fallbacks = bean.getFallbacks();
    file.read().mode("on").option("rowsift.memory-limit", "1kb").rows();
    assertEquals(limits + 1, bean.getFallbacksByReason().get("LIMIT"));
    assertEquals(fallbacks + 1, bean.getFallbacks());
    assertTrue(bean.getMemoryBudget() >= Runtime.getRuntime().maxMemory());
  }

  @Test
  void statusFollowsEveryKindOfOption() throws Exception {
    FileStoreTable table = new Warehouse(directory).create("t", SampleRows.narrowSchema());
    Tables.append(table, 10, SampleRows::narrow);
    FileStoreTable off = TableReads.with(table, "rowsift.mode", "off");
    assertSays("is active", "mode required,", RowsiftPaimon.status(table));
    assertSays("is not active", "table's option rowsift.mode is off", RowsiftPaimon.status(off));
    assertSays(
        "is not active", "orc", RowsiftPaimon.status(TableReads.with(table, "file.format", "orc")));

    TableReads.rows(off, all -> all);
    assertSays("is active", "latest read was in mode off", RowsiftPaimon.status());
    TableReads.rows(table, all -> all);
    assertFalse(RowsiftPaimon.status().contains("latest"));

    String before = System.setProperty("rowsift.mode", "off");
    try {
      assertSays("is not active", "system property rowsift.mode is off", RowsiftPaimon.status());
      FileStoreTable verified = TableReads.with(table, "rowsift.mode", "verify");
      assertSays("is active", "mode verify,", RowsiftPaimon.status(verified));
    } finally {
      System.setProperty("rowsift.mode", before);
    }
  }

  private static void assertSays(String verdict, String detail, String status) {
    assertTrue(status.startsWith("rowsift " + verdict) && status.contains(detail), status);
  }

  @Test
  void badBudgetIsNamed() throws IOException {
    FileRead read = DataFile.wide(directory, 10).read();
    System.setProperty("rowsift.memory-budget", "plenty");
    try {
      String message = assertThrows(IllegalArgumentException.class, read::rows).getMessage();
      assertTrue(message.contains("rowsift.memory-budget"), message);
      assertSays("is not active", "plenty", RowsiftPaimon.status());
    } finally {
      System.clearProperty("rowsift.memory-budget");
    }
  }

  @Test
  void readersPastTheBudgetAreHandedOver() throws Exception {
    jvm("-Drowsift.memory-budget=3 mb").run(0, Crowd.class, directory.toString());
  }

  @Test
  void readsGoOnWhereJmxFails() throws Exception {
    List<String> log =
        jvm(
                "-Djavax.management.builder.initial=absent.Builder",
                "-Dorg.slf4j.simpleLogger.log.dev.rowsift=warn")
            .run(0, ActivationIT.class, directory.toString());
    assertTrue(log.contains("2 native, {}"), log.toString());
    assertTrue(log.toString().contains("will not be in JMX"), log.toString());
  }

  @Test
  void laterCopyOfTheJarFreesTheEarlier() throws Exception {
    jvm().run(0, Copies.class);
  }

  private static Jvm jvm(String... flags) {
    return new Jvm().flags(Jvm.QUICK_START, "-Drowsift.mode=on").flags(flags);
  }

  /** Holds more files open than the budget has room for. */
  static final class Crowd {
    public static void main(String[] arguments) throws Exception {
      DataFile file = DataFile.wide(Paths.get(arguments[0]), ROWS);
      List<FileRecordReader<InternalRow>> readers = new ArrayList<>();
      for (int i = 0; i < 60; i++) {
        readers.add(file.read().option("read.batch-size", 1).open());
        readers.get(i).readBatch().releaseBatch();
      }
      RowsiftPaimonMXBean bean = bean();
      assertEquals(3 << 20, bean.getMemoryBudget());
      assertTrue(bean.getNativeReads() > 1 && bean.getFallbacksByReason().get("LIMIT") > 0);
      assertTrue(bean.getMemoryUsed() > 2 << 20);
      for (FileRecordReader<InternalRow> reader : readers.subList(0, 59)) {
        assertEquals(1, reader.readBatch().next().getLong(0));
      }
      FileRead.assertRows(file.written(file.type, null), file.read().rows());
      for (FileRecordReader<InternalRow> reader : readers) {
        reader.close();
      }
      assertEquals(0, bean.getMemoryUsed());
      assertTrue(bean.getMemoryPeak() > 2 << 20 && bean.getMemoryPeak() <= 3 << 20);
    }
  }

  /** Loads the jar twice, as two jobs of one cluster do. */
  static final class Copies {
    public static void main(String[] arguments) throws Exception {
      WeakReference<ClassLoader> first = use();
      WeakReference<ClassLoader> second = use();
      for (int tries = 0; tries < 200 && first.get() != null; tries++) {
        System.gc();
        Thread.sleep(10);
      }
      assertNull(first.get());
      assertTrue(second.get() != null, "the bean is not the later copy's");
      assertEquals(0, bean().getNativeReads());
    }

    private static WeakReference<ClassLoader> use() throws Exception {
      List<URL> urls = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
        urls.add(new File(entry).toURI().toURL());
      }
      ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();
      try (URLClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), platform)) {
        loader.loadClass(RowsiftPaimon.class.getName()).getMethod("nativeReads").invoke(null);
        return new WeakReference<>(loader);
      }
    }
  }
}
