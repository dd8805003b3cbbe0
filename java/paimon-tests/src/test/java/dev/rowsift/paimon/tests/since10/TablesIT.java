package dev.rowsift.paimon.tests.since10;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.Plain;
import dev.rowsift.paimon.tests.TableReads;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole tables: partitions, primary keys, deletion vectors and schema changes. */
class TablesIT {
  private static final int ROWS = 6000;

  private Warehouse warehouse;

  @BeforeEach
  void open(@TempDir Path directory) throws Exception {
    warehouse = new Warehouse(directory);
  }

  @Test
  void partitionsAndProjectionsAgree() throws Exception {
    FileStoreTable table = warehouse.create("t", SampleRows.wideSchema().partitionKeys("region"));
    Tables.append(table, ROWS, i -> SampleRows.wide(i, 0));
    TableReads.assertSameRows(model(table, i -> 0), TableReads.bothWays(table, all -> all));
    Predicate cheap = new PredicateBuilder(table.rowType()).lessThan(2, 100);
    for (int[] columns : new int[][] {{6}, {9, 6, 0}, {}}) {
      assertEquals(ROWS, TableReads.bothWays(table, q -> q.withProjection(columns)).size());
    }
    TableReads.bothWays(table, q -> q.withProjection(new int[] {8, 2, 6}).withFilter(cheap));
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "true, true"})
  void whatIsCompactedWithTheJarReadsBackWithoutIt(boolean vectors, boolean wideVectors)
      throws Exception {
    FileStoreTable table =
        warehouse.create(
            "t",
            SampleRows.wideSchema()
                .primaryKey("id")
                .option("bucket", "2")
                .option("read.batch-size", "300")
                .option("deletion-vectors.enabled", "" + vectors)
                .option("deletion-vectors.bitmap64", "" + wideVectors));
    Tables.append(table, ROWS, i -> SampleRows.wide(i, 0));
    Tables.append(table, ROWS / 20, i -> SampleRows.wide(i * 20, 1));
    Tables.append(table, ROWS / 50, i -> deleted(SampleRows.wide(i * 50, 0)));
    boolean hasVectors =
        table.newSnapshotReader().read().dataSplits().stream()
            .flatMap(split -> split.deletionFiles().orElse(Collections.emptyList()).stream())
            .anyMatch(Objects::nonNull);
    assertEquals(vectors, hasVectors);
    List<List<Object>> expected = model(table, i -> i % 50 == 0 ? -1 : i % 20 == 0 ? 1 : 0);
    TableReads.assertSameRows(expected, TableReads.bothWays(table, all -> all));

    long before = RowsiftPaimon.nativeReads();
    Tables.compact(table);
    assertTrue(RowsiftPaimon.nativeReads() > before, "compaction did not read natively");
    assertEquals(2, TableReads.files(table));
    TableReads.assertSameRows(expected, TableReads.bothWays(table, all -> all));
  }

  @Test
  void oldFilesFollowSchemaChanges() throws Exception {
    RowType point =
        DataTypes.ROW(
            DataTypes.FIELD(0, "x", DataTypes.INT()), DataTypes.FIELD(1, "y", DataTypes.INT()));
    FileStoreTable table =
        warehouse.create(
            "t",
            Schema.newBuilder()
                .column("id", DataTypes.INT())
                .column("a", DataTypes.STRING())
                .column("b", DataTypes.INT())
                .column("at", point));
    Tables.append(
        table, 2, i -> GenericRow.of(i, text("a" + i), 7, i == 0 ? null : GenericRow.of(1, 2)));
    for (SchemaChange change :
        Arrays.asList(
            SchemaChange.updateColumnType("id", DataTypes.BIGINT()),
            SchemaChange.dropColumn("b"),
            SchemaChange.renameColumn("a", "b"),
            SchemaChange.addColumn("a", DataTypes.DOUBLE()),
            SchemaChange.dropColumn(new String[] {"at", "x"}),
            SchemaChange.addColumn(new String[] {"at", "x"}, DataTypes.STRING(), null, null))) {
      table = warehouse.alter("t", change);
    }
    Tables.append(table, 1, i -> GenericRow.of(2L, text("b"), GenericRow.of(3, text("x")), 0.5));
    assertEquals(
        "[[0, a0, null, null], [1, a1, [2, null], null], [2, b, [3, x], 0.5]]",
        TableReads.bothWays(table, all -> all).toString());
  }

  @Test
  void bitmapFileIndexSelects() throws Exception {
    FileStoreTable table =
        warehouse.create(
            "t", SampleRows.narrowSchema().option("file-index.bitmap.columns", "flag"));
    Tables.append(table, ROWS, SampleRows::narrow);
    Predicate tenth = new PredicateBuilder(table.rowType()).equal(1, 0);
    assertEquals(ROWS / 10, TableReads.bothWays(table, q -> q.withFilter(tenth)).size());
  }

  private static BinaryString text(String text) {
    return BinaryString.fromString(text);
  }

  private static InternalRow deleted(InternalRow row) {
    row.setRowKind(RowKind.DELETE);
    return row;
  }

  /** The wide rows in the given versions, where -1 is a deleted row. */
  private static List<List<Object>> model(FileStoreTable table, IntUnaryOperator version) {
    return TableReads.sorted(
        IntStream.range(0, ROWS)
            .filter(i -> version.applyAsInt(i) >= 0)
            .mapToObj(i -> Plain.row(SampleRows.wide(i, version.applyAsInt(i)), table.rowType())));
  }
}
