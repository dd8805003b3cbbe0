package dev.rowsift.paimon.tests.since21;

import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.Plain;
import dev.rowsift.paimon.tests.TableReads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that a global index answers, over column groups. */
class BtreeIndexIT {
  private static final int ROWS = 70_000;

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void indexPicksTheVeryRows(int version, @TempDir Path directory) throws Exception {
    FileStoreTable table = SampleTables.narrow(new Warehouse(directory), ROWS, version);
    PredicateBuilder is = new PredicateBuilder(table.rowType());
    check(table, is.equal(1, 1), i -> SampleRows.flag(i) == 1);
    check(table, is.equal(1, 0), i -> SampleRows.flag(i) == 0);
    check(table, is.equal(0, 65_536), i -> i == 65_536);
    check(
        table,
        PredicateBuilder.and(is.greaterThan(0, 19_990), is.equal(1, 0)),
        i -> i > 19_990 && SampleRows.flag(i) == 0);
  }

  private static void check(FileStoreTable table, Predicate filter, IntPredicate kept)
      throws IOException {
    RowType type = table.rowType();
    TableReads.assertSameRows(
        TableReads.sorted(
            IntStream.range(0, ROWS)
                .filter(kept)
                .mapToObj(i -> Plain.row(SampleRows.narrow(i), type))),
        TableReads.bothWays(table, query -> query.withFilter(filter)));
  }
}
