package dev.rowsift.paimon.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.Faults;
import dev.rowsift.paimon.RowsiftPaimon;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;

/** Reads of whole tables, through the API that an engine uses. */
public final class TableReads {
  private TableReads() {}

  public static FileStoreTable with(FileStoreTable table, String... options) {
    return table.copy(DataFile.options(options));
  }

  /** Returns the rows in order of their text, since splits come in any order. */
  public static List<List<Object>> rows(FileStoreTable table, UnaryOperator<ReadBuilder> query)
      throws IOException {
    ReadBuilder builder = query.apply(table.newReadBuilder());
    List<List<Object>> rows = new ArrayList<>();
    builder
        .newRead()
        .createReader(builder.newScan().plan())
        .forEachRemaining(row -> rows.add(Plain.row(row, builder.readType())));
    return sorted(rows.stream());
  }

  /** Counts the live data files, without touching a type that has changed between releases. */
  public static int files(FileStoreTable table) {
    return table.newSnapshotReader().read().dataSplits().stream()
        .mapToInt(split -> split.dataFiles().size())
        .sum();
  }

  public static List<List<Object>> sorted(Stream<List<Object>> rows) {
    Map<String, List<List<Object>>> byText =
        rows.collect(Collectors.groupingBy(Object::toString, TreeMap::new, Collectors.toList()));
    return byText.values().stream().flatMap(List::stream).collect(Collectors.toList());
  }

  /** Checks that rowsift reads, and returns just what Paimon alone returns. */
  public static List<List<Object>> bothWays(FileStoreTable table, UnaryOperator<ReadBuilder> query)
      throws IOException {
    long before = RowsiftPaimon.nativeReads();
    List<List<Object>> stock = rows(with(table, "rowsift.mode", "off"), query);
    assertEquals(before, RowsiftPaimon.nativeReads(), "native reads with the mode off");
    assertSameRows(stock, rows(table, query));
    assertTrue(RowsiftPaimon.nativeReads() > before, "no file was read natively");
    return stock;
  }

  /**
   * Checks that the answer is that of Paimon alone when rowsift fails at any step of one file or of
   * all, whether corrupt files are ignored or not.
   */
  public static List<List<Object>> withHandovers(
      FileStoreTable table, UnaryOperator<ReadBuilder> query) throws Exception {
    List<List<Object>> stock = rows(with(table, "rowsift.mode", "off"), query);
    for (String ignoring : new String[] {"false", "true"}) {
      FileStoreTable ours =
          with(table, "rowsift.mode", "on", "scan.ignore-corrupt-files", ignoring);
      for (int files : new int[] {1, Integer.MAX_VALUE}) {
        int steps =
            Faults.atEveryStep(Faults.KINDS, files, () -> assertSameRows(stock, rows(ours, query)));
        assertTrue(steps >= Faults.KINDS.size(), steps + " steps leave a kind of failure out");
      }
    }
    return stock;
  }

  public static void assertSameRows(List<List<Object>> expected, List<List<Object>> actual) {
    assertIterableEquals(expected, actual);
  }
}
