package dev.rowsift.paimon.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Tables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.DelegateCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The switch over a Hive metastore, which runs in this JVM on Spark's Hive classes. */
class HiveCatalogIT {
  @Test
  void tablesAreHivesAndAreWrapped(@TempDir Path directory) throws Exception {
    System.setProperty("derby.stream.error.file", directory + "/derby.log");
    // The real catalog finds its metastore only if the switch passes this on.
    Configuration hadoop = new Configuration();
    hadoop.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
    hadoop.set("datanucleus.schema.autoCreateAll", "true");
    hadoop.set("hive.metastore.schema.verification", "false");
    Options options = new Options();
    options.set("warehouse", directory.toUri().toString());
    options.set("metastore", "rowsift");
    options.set("rowsift.metastore", "hive");
    Catalog catalog = CatalogFactory.createCatalog(CatalogContext.create(options, hadoop));
    Identifier name = Identifier.create("db", "t");
    catalog.createDatabase("db", false);
    catalog.createTable(name, Schema.newBuilder().column("id", DataTypes.INT()).build(), false);

    FileStoreTable table = (FileStoreTable) catalog.getTable(name);
    Tables.append(table, 3, GenericRow::of);
    long reads = RowsiftPaimon.nativeReads();
    ReadBuilder builder = table.newReadBuilder();
    List<Integer> ids = new ArrayList<>();
    builder
        .newRead()
        .createReader(builder.newScan().plan())
        .forEachRemaining(row -> ids.add(row.getInt(0)));
    assertEquals(Arrays.asList(0, 1, 2), ids);
    assertEquals(reads + 1, RowsiftPaimon.nativeReads());
    assertSame(table, RowsiftPaimon.wrap(table));
    assertEquals("HiveCatalog", DelegateCatalog.rootCatalog(catalog).getClass().getSimpleName());
    assertEquals(Collections.singletonList("t"), catalog.listTables("db"));
  }
}
