package dev.rowsift.paimon.tests.since21;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.TableReads;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.paimon.table.FileStoreTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code rowsift.cache-size}, as an operator sees it. */
class CacheIT {
  @TempDir Path directory;

  private static long counter(String name) throws JMException {
    return (Long)
        ManagementFactory.getPlatformMBeanServer()
            .getAttribute(new ObjectName("dev.rowsift:type=Paimon"), name);
  }

  @Test
  void aSecondQueryOpensNoPageAndOtherTablesLeaveTheCacheAlone() throws Exception {
    FileStoreTable plain = SampleTables.wide(new Warehouse(directory), 20_000);
    FileStoreTable cached = TableReads.with(plain, "rowsift.cache-size", " 64 MB");
    TableReads.bothWays(cached, q -> q);
    long hits = counter("CacheHits");
    long misses = counter("CacheMisses");
    assertTrue(misses > 0 && counter("CacheBytes") > 0 && counter("CacheBytes") <= 64 << 20);
    TableReads.bothWays(plain, q -> q);
    TableReads.bothWays(TableReads.with(plain, "rowsift.cache-size", "0"), q -> q);
    assertEquals(hits, counter("CacheHits"));
    TableReads.bothWays(cached, q -> q);
    assertTrue(counter("CacheHits") > hits);
    assertEquals(misses, counter("CacheMisses"));
  }

  @Test
  void aSizeThatIsNoneIsNamed() throws Exception {
    FileStoreTable table =
        TableReads.with(
            SampleTables.wide(new Warehouse(directory), 100), "rowsift.cache-size", "big");
    Exception refusal =
        assertThrows(IllegalArgumentException.class, () -> TableReads.rows(table, q -> q));
    assertEquals(
        "rowsift.cache-size must be 0 or a size such as 1 gb, not 'big'", refusal.getMessage());
  }
}
