package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Jvm;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.TableReads;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.options.Options;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.InstantiationUtil;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under the switch rowsift reads wherever its jar stands. Each case has a JVM of its own. */
class SwitchIT {
  private static final int ROWS = 500;

  @TempDir Path directory;

  /**
   * Arguments: a warehouse; "catalog" to open its table or "receive" to get it as an executor does;
   * and our jar, for a class loader below Paimon's.
   */
  public static void main(String[] arguments) throws Exception {
    URL[] jar = {Paths.get(arguments[2]).toUri().toURL()};
    try (URLClassLoader job = new URLClassLoader(jar, SwitchIT.class.getClassLoader())) {
      Path warehouse = Paths.get(arguments[0]);
      // Paimon has chosen its format already.
      TableReads.rows(new Warehouse(warehouse).table("t"), q -> q);
      FileStoreTable table =
          arguments[1].equals("catalog")
              ? open(warehouse, job)
              : InstantiationUtil.deserializeObject(
                  Files.readAllBytes(warehouse.resolve("sent")), job);
      System.gc();
      int rows = TableReads.rows(table, q -> q).size();
      Object reads =
          job.loadClass("dev.rowsift.paimon.RowsiftPaimon").getMethod("nativeReads").invoke(null);
      System.out.println(rows + " rows, " + reads + " native");
    }
  }

  private static FileStoreTable open(Path warehouse, ClassLoader loader) throws Exception {
    Options options = new Options();
    options.set("warehouse", warehouse.toUri().toString());
    options.set("metastore", "rowsift");
    Catalog catalog = CatalogFactory.createCatalog(CatalogContext.create(options), loader);
    return (FileStoreTable) catalog.getTable(Identifier.create("db", "t"));
  }

  @ParameterizedTest
  @CsvSource({"last,catalog", "last,receive", "child,catalog", "child,receive"})
  void readsNatively(String place, String how) throws Exception {
    Tables.append(
        new Warehouse(directory).create("t", SampleRows.narrowSchema()), ROWS, SampleRows::narrow);
    Files.write(
        directory.resolve("sent"),
        InstantiationUtil.serializeObject(open(directory, getClass().getClassLoader())));
    Path jar = Jvm.home(RowsiftPaimon.class);
    // Every collection clears the soft references that it can.
    Jvm jvm = new Jvm().flags(Jvm.QUICK_START, "-XX:SoftRefLRUPolicyMSPerMB=0").without(jar);
    List<String> lines =
        (place.equals("last") ? jvm.last(jar) : jvm)
            .run(0, SwitchIT.class, "" + directory, how, "" + jar);
    assertTrue(lines.contains(ROWS + " rows, 1 native"), lines.toString());
  }
}
