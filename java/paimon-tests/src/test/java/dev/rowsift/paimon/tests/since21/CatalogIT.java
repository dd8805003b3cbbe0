package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpServer;
import dev.rowsift.paimon.Routes;
import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Indexes;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.TableReads;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.DelegateCatalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.options.Options;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.rest.RESTApi;
import org.apache.paimon.rest.RESTCatalog;
import org.apache.paimon.rest.responses.ConfigResponse;
import org.apache.paimon.rest.responses.GetTableResponse;
import org.apache.paimon.rest.responses.GetTableSnapshotResponse;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.AppendOnlyFileStoreTable;
import org.apache.paimon.table.DataTable;
import org.apache.paimon.table.FallbackReadFileStoreTable;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.PrimaryKeyFileStoreTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.TableSnapshot;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.StreamTableScan;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.utils.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The catalog of {@code metastore=rowsift} does all that the real one does. */
class CatalogIT {
  private static final Identifier T = Identifier.create("db", "t");

  @TempDir Path directory;

  private Catalog catalog(String... more) {
    Map<String, String> options = DataFile.options(more);
    options.putIfAbsent("metastore", "rowsift");
    options.putIfAbsent("warehouse", directory.toUri().toString());
    return CatalogFactory.createCatalog(CatalogContext.create(Options.fromMap(options)));
  }

  private static FileStoreTable create(Catalog catalog, Schema.Builder schema, int rows)
      throws Exception {
    catalog.createDatabase("db", true);
    catalog.createTable(T, schema.build(), false);
    FileStoreTable table = (FileStoreTable) catalog.getTable(T);
    Tables.append(table, rows, SampleRows::narrow);
    return table;
  }

  private static Schema.Builder keyed() {
    return SampleRows.narrowSchema()
        .primaryKey("key")
        .option("bucket", "1")
        .option("deletion-vectors.enabled", "true");
  }

  private static List<List<Object>> rows(Table table) throws IOException {
    ReadBuilder builder = table.newReadBuilder();
    List<List<Object>> rows = new ArrayList<>();
    for (Split split : builder.newScan().plan().splits()) {
      rows.addAll(Routed.read(builder, split, false));
    }
    return TableReads.sorted(rows.stream());
  }

  /** Says whether sending it would switch rowsift on where it arrives. */
  private static boolean isWrapped(Serializable sent) throws IOException {
    return new String(InstantiationUtil.serializeObject(sent), StandardCharsets.ISO_8859_1)
        .contains("dev.rowsift");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void branchesTagsAndSystemTablesReadAsWithoutIt(String cached) throws Exception {
    Catalog ours = catalog("cache-enabled", cached, "rowsift.metastore", " FileSystem ");
    FileStoreTable table = create(ours, keyed(), 300);
    table.createTag("early");
    table.createBranch("side", "early");
    Tables.append(table, 30, i -> GenericRow.of(10 * i, 7, null));
    ours.alterTable(T, SchemaChange.addColumn("later", DataTypes.INT()), false);

    Catalog plain = catalog("metastore", "filesystem");
    for (String name : "t t$branch_side t$audit_log t$ro t$snapshots t$tags t$schemas".split(" ")) {
      Table wrapped = ours.getTable(Identifier.create("db", name));
      List<List<Object>> expected = rows(plain.getTable(Identifier.create("db", name)));
      assertFalse(expected.isEmpty(), name);
      assertEquals(expected, rows(Tables.shipped(wrapped)), name);
      assertTrue(isWrapped(wrapped) || !(wrapped instanceof DataTable), name);
    }
    FileStoreTable early = TableReads.with(table, "scan.tag-name", "early");
    assertEquals(rows(plain.getTable(T).copy(early.options())), rows(early));
    for (Table copy :
        Arrays.asList(
            early,
            table.copy(table.schema()),
            table.copyWithoutTimeTravel(Collections.emptyMap()),
            table.copyWithLatestSchema(),
            table.switchToBranch("side"),
            ours.listTableDetails("db").get(0),
            Tables.shipped(ours.catalogLoader()).load().getTable(T))) {
      assertSame(copy, RowsiftPaimon.wrap(copy));
    }
    assertFalse(isWrapped(plain.getTable(T)));
  }

  @Test
  void streamsAsWithoutIt() throws Exception {
    FileStoreTable table = create(catalog(), keyed().option("changelog-producer", "lookup"), 300);
    ReadBuilder ours = table.newReadBuilder();
    ReadBuilder stock = TableReads.with(table, "rowsift.mode", "off").newReadBuilder();
    StreamTableScan scan = ours.newStreamScan();
    int rows = 0;
    for (int round = 0; round < 6; round++) {
      for (Split split : scan.plan().splits()) {
        List<List<Object>> read = Routed.read(ours, split, false);
        assertEquals(Routed.read(stock, split, false), read);
        rows += read.size();
      }
      if (round == 0) {
        Tables.append(table, 30, i -> GenericRow.of(10 * i, 7, null));
      }
    }
    // Each update is a row before and a row after.
    assertEquals(360, rows);
  }

  @Test
  void tableWithFallbackBranchKeepsItsClass() throws Exception {
    Catalog ours = catalog();
    FileStoreTable table = create(ours, SampleRows.narrowSchema().partitionKeys("flag"), 0);
    table.createBranch("old");
    Tables.append(table.switchToBranch("old"), 20, SampleRows::narrow);
    Tables.append(table, 5, SampleRows::narrow);
    ours.alterTable(T, SchemaChange.setOption("scan.fallback-branch", "old"), false);
    Table both = ours.getTable(T);
    assertTrue(both instanceof FallbackReadFileStoreTable && isWrapped(both));
    assertEquals(7, rows(both).size());
    assertEquals(rows(catalog("metastore", "filesystem").getTable(T)), rows(both));
  }

  @Test
  void catalogsOptionsAreDefaultsAndAreNeverStored() throws Exception {
    Catalog ours = catalog("rowsift.mode", "off", "rowsift.threads", "2");
    FileStoreTable table = create(ours, keyed().option("rowsift.threads", "3"), 300);
    long reads = RowsiftPaimon.nativeReads();
    assertEquals(300, rows(table).size());
    assertEquals(reads, RowsiftPaimon.nativeReads());
    assertEquals("3", table.options().get("rowsift.threads"));
    ours.alterTable(T, SchemaChange.removeOption("rowsift.threads"), false);
    String schema = table.schemaManager().latest().get().toString();
    assertFalse(schema.contains("rowsift."), schema);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rowsift", "hivee"})
  void wrongMetastoreIsNamed(String name) {
    String message =
        assertThrows(RuntimeException.class, () -> catalog("rowsift.metastore", name)).getMessage();
    assertTrue(message.contains(name) && message.contains("filesystem"), message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "avro"})
  void otherFormatsAreLeftToPaimon(String format) throws Exception {
    FileStoreTable table =
        create(
            catalog(),
            Tables.withRowIds(SampleRows.narrowSchema())
                .option("file.format", format)
                .option("deletion-vectors.enabled", "true"),
            3000);
    Indexes.btree(table, "flag", 3000, SampleRows::flag);
    String file = Tables.dataFiles(table).get(0).getFileName().toString();
    Indexes.delete(table, BinaryRow.EMPTY_ROW, file, IntStream.range(0, 1000));
    long splits = Routes.directSplits();
    Predicate flagged = new PredicateBuilder(table.rowType()).equal(1, 1);
    assertEquals(1800, Routed.likeStock(table, q -> q.withFilter(flagged), false).size());
    assertEquals(splits, Routes.directSplits());
  }

  @Test
  void restCatalogIsWrapped() throws Exception {
    FileStoreTable stored = create(catalog("metastore", "filesystem"), keyed(), 300);
    Map<String, Object> answers = new HashMap<>();
    answers.put("/v1/config", new ConfigResponse(DataFile.options("prefix", "p"), new HashMap<>()));
    answers.put(
        "/v1/p/databases/db/tables/t",
        new GetTableResponse(
            "id",
            "db",
            "t",
            stored.location().toString(),
            false,
            0,
            stored.schema().toSchema(),
            "",
            0,
            "",
            0,
            ""));
    answers.put(
        "/v1/p/databases/db/tables/t/snapshot",
        new GetTableSnapshotResponse(new TableSnapshot(stored.latestSnapshot().get(), 0, 0, 0, 0)));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          byte[] body =
              RESTApi.toJson(answers.get(exchange.getRequestURI().getPath()))
                  .getBytes(StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    try {
      Catalog ours =
          catalog(
              "rowsift.metastore",
              "REST",
              "uri",
              "http://localhost:" + server.getAddress().getPort(),
              "token.provider",
              "bear",
              "token",
              "test");
      assertTrue(DelegateCatalog.rootCatalog(ours) instanceof RESTCatalog);
      assertTrue(isWrapped(ours.getTable(T)));
      assertEquals(rows(stored), rows(ours.getTable(T)));
    } finally {
      server.stop(0);
    }
  }

  /** A method that the wrapper inherits from an interface would pass the table's own by. */
  @Test
  void wrapperPassesOnEveryMethodThatPaimonsTablesOverride() throws Exception {
    Class<?> wrapper = create(catalog(), keyed(), 1).getClass();
    for (Class<?> type :
        Arrays.asList(AppendOnlyFileStoreTable.class, PrimaryKeyFileStoreTable.class)) {
      for (Method method : FileStoreTable.class.getMethods()) {
        if (!method.isBridge() && !declarer(type, method).isInterface()) {
          assertFalse(declarer(wrapper, method).isInterface(), method.toString());
        }
      }
    }
  }

  private static Class<?> declarer(Class<?> type, Method method) throws NoSuchMethodException {
    return type.getMethod(method.getName(), method.getParameterTypes()).getDeclaringClass();
  }
}
