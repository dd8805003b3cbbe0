package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.TableReads;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.paimon.factories.FactoryUtil;
import org.apache.paimon.factories.FormatFactoryUtil;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatFactory;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the switch cannot work it says so, and {@code required} fails. */
class RefusedSwitchIT {
  @TempDir Path directory;

  /** Reads the warehouse's table twice through the wrapper, with Paimon's choice locked. */
  public static void main(String[] arguments) throws Exception {
    ClassLoader paimon = FileFormat.class.getClassLoader();
    FileStoreTable table = new Warehouse(Paths.get(arguments[0])).table("t");
    Field cache = FormatFactoryUtil.class.getDeclaredField("FACTORIES");
    cache.setAccessible(true);
    // It stands for a Paimon whose list of factories is no longer one that can be copied.
    List<FileFormatFactory> locked =
        new ArrayList<FileFormatFactory>(
            FactoryUtil.discoverFactories(paimon, FileFormatFactory.class)) {
          private static final long serialVersionUID = 1L;

          @Override
          public Object[] toArray() {
            throw new UnsupportedOperationException("locked");
          }
        };
    cache
        .getType()
        .getMethod("put", Object.class, Object.class)
        .invoke(cache.get(null), paimon, locked);
    for (int i = 0; i < 2; i++) {
      System.out.println(TableReads.rows(RowsiftPaimon.wrap(table), q -> q).size() + " rows");
    }
  }

  private List<String> run(String mode, int exitCode) throws Exception {
    Tables.append(
        new Warehouse(directory).create("t", SampleRows.narrowSchema()), 9, SampleRows::narrow);
    Path jar = Jvm.home(RowsiftPaimon.class);
    return new Jvm()
        .flags(
            Jvm.QUICK_START,
            "-Drowsift.mode=" + mode,
            "-Dorg.slf4j.simpleLogger.log.dev.rowsift=warn")
        .without(jar)
        .last(jar)
        .run(exitCode, RefusedSwitchIT.class, "" + directory);
  }

  @Test
  void warnsOnceAndPaimonReads() throws Exception {
    List<String> lines = run("on", 0);
    assertEquals(2, Collections.frequency(lines, "9 rows"));
    assertEquals(1, lines.stream().filter(line -> line.contains("rowsift cannot make")).count());
  }

  @Test
  void requiredFails() throws Exception {
    String output = run("required", 1).toString();
    assertTrue(output.contains("RowsiftReadError: rowsift.mode is required"), output);
  }
}
