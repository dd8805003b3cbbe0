package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.Faults;
import dev.rowsift.paimon.RowsiftReadError;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.TableReads;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables give stock Paimon's answer, at whichever batch their files are handed over. */
class TableHandoverIT {
  private static final int ROWS = 1000;

  private Warehouse warehouse;

  @BeforeEach
  void open(@TempDir Path directory) throws Exception {
    warehouse = new Warehouse(directory);
  }

  @Test
  void partitionsCastsAndFilters() throws Exception {
    Tables.append(
        create(SampleRows.narrowSchema().partitionKeys("flag")), ROWS, SampleRows::narrow);
    warehouse.alter("t", SchemaChange.addColumn("added", DataTypes.ARRAY(DataTypes.INT())));
    FileStoreTable table = warehouse.table("t");
    Predicate late = new PredicateBuilder(table.rowType()).greaterThan(0, 300);
    TableReads.withHandovers(table, q -> q.withProjection(new int[] {3, 2, 1, 0}).withFilter(late));
    table = warehouse.alter("t", SchemaChange.updateColumnType("key", DataTypes.BIGINT()));
    assertEquals(ROWS, TableReads.withHandovers(table, all -> all).size());
  }

  @Test
  void selectionOfAFileIndex() throws Exception {
    FileStoreTable table =
        create(SampleRows.narrowSchema().option("file-index.bitmap.columns", "flag"));
    Tables.append(table, ROWS, SampleRows::narrow);
    Predicate most = new PredicateBuilder(table.rowType()).equal(1, 1);
    assertEquals(ROWS * 9 / 10, TableReads.withHandovers(table, q -> q.withFilter(most)).size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergesAndDeletionVectors(boolean vectors) throws Exception {
    FileStoreTable table = keyed(vectors);
    assertEquals(ROWS - ROWS / 50, TableReads.withHandovers(table, all -> all).size());
    Predicate late = new PredicateBuilder(table.rowType()).greaterThan(0, 300);
    TableReads.withHandovers(table, q -> q.withFilter(late));
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, true"})
  void compactionKeepsEveryRow(boolean vectors, boolean ignoring) throws Exception {
    FileStoreTable table = keyed(vectors);
    FileStoreTable stock = TableReads.with(table, "rowsift.mode", "off");
    List<List<Object>> expected = TableReads.rows(stock, all -> all);
    long snapshot = table.snapshotManager().latestSnapshotId();
    FileStoreTable ours =
        TableReads.with(table, "rowsift.mode", "on", "scan.ignore-corrupt-files", "" + ignoring);
    int steps =
        Faults.atEveryStep(
            Faults.KINDS,
            Integer.MAX_VALUE,
            () -> {
              Tables.compact(ours);
              assertEquals(1, TableReads.files(table));
              TableReads.assertSameRows(expected, TableReads.rows(stock, all -> all));
              table.rollbackTo(snapshot);
            });
    assertTrue(steps > Faults.KINDS.size(), steps + " steps");
  }

  @ParameterizedTest
  @ValueSource(strings = {"required", "verify"})
  void refusalIsNotTakenForACorruptFile(String mode) throws Exception {
    FileStoreTable table =
        TableReads.with(keyed(false), "rowsift.mode", mode, "scan.ignore-corrupt-files", "true");
    long snapshot = table.snapshotManager().latestSnapshotId();
    for (int step : new int[] {0, 2}) {
      Faults faults = new Faults(step, Faults.Kind.CORRUPT.create());
      assertThrows(
          RowsiftReadError.class, () -> faults.during(() -> TableReads.rows(table, all -> all)));
      Throwable thrown =
          assertThrows(
              Throwable.class,
              () ->
                  faults.during(
                      () -> {
                        Tables.compact(table);
                        return null;
                      }));
      while (!(thrown instanceof RowsiftReadError)) {
        thrown = Objects.requireNonNull(thrown.getCause(), "not our error");
      }
      assertEquals(snapshot, table.snapshotManager().latestSnapshotId());
    }
  }

  private FileStoreTable create(Schema.Builder schema) throws Exception {
    return warehouse.create(
        "t", schema.option("read.batch-size", "200").option("parquet.page.row.count.limit", "100"));
  }

  /** A primary key, with a twentieth of the rows updated and a fiftieth deleted. */
  private FileStoreTable keyed(boolean vectors) throws Exception {
    FileStoreTable table =
        create(
            SampleRows.narrowSchema()
                .primaryKey("key")
                .option("bucket", "1")
                .option("deletion-vectors.enabled", "" + vectors));
    Tables.append(table, ROWS, SampleRows::narrow);
    Tables.append(table, ROWS / 20, i -> GenericRow.of(i * 20, 2, null));
    Tables.append(
        table,
        ROWS / 50,
        i -> {
          InternalRow row = SampleRows.narrow(i * 50);
          row.setRowKind(RowKind.DELETE);
          return row;
        });
    assertEquals(
        vectors,
        table.newSnapshotReader().read().dataSplits().stream()
            .flatMap(split -> split.deletionFiles().orElse(Collections.emptyList()).stream())
            .anyMatch(Objects::nonNull));
    return table;
  }
}
