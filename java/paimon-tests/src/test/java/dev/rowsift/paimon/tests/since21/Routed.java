package dev.rowsift.paimon.tests.since21;

import dev.rowsift.paimon.RowsiftPaimon;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.tests.Plain;
import dev.rowsift.paimon.tests.TableReads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.TableRead;

/** Reads of a wrapped table, as an engine makes them, beside Paimon's own. */
final class Routed {
  private Routed() {}

  /**
   * Checks that the wrapped table plans the rows that Paimon plans, and that each split gives the
   * same rows in the same order to both readers, as a restored checkpoint needs.
   *
   * @return the rows, in order of their text
   */
  static List<List<Object>> likeStock(
      FileStoreTable table, UnaryOperator<ReadBuilder> query, boolean executeFilter)
      throws IOException {
    ReadBuilder stock = query.apply(TableReads.with(table, "rowsift.mode", "off").newReadBuilder());
    ReadBuilder ours = query.apply(Tables.shipped(RowsiftPaimon.wrap(table)).newReadBuilder());
    List<List<Object>> all = new ArrayList<>();
    for (Split planned : ours.newScan().plan().splits()) {
      Split split = Tables.shipped(planned);
      List<List<Object>> rows = read(ours, split, executeFilter);
      TableReads.assertSameRows(read(stock, split, executeFilter), rows);
      all.addAll(rows);
    }
    List<List<Object>> theirs = new ArrayList<>();
    for (Split split : stock.newScan().plan().splits()) {
      theirs.addAll(read(stock, split, executeFilter));
    }
    List<List<Object>> sorted = TableReads.sorted(all.stream());
    TableReads.assertSameRows(TableReads.sorted(theirs.stream()), sorted);
    return sorted;
  }

  static List<List<Object>> read(ReadBuilder builder, Split split, boolean executeFilter)
      throws IOException {
    TableRead read = executeFilter ? builder.newRead().executeFilter() : builder.newRead();
    List<List<Object>> rows = new ArrayList<>();
    read.createReader(split).forEachRemaining(row -> rows.add(Plain.row(row, builder.readType())));
    return rows;
  }
}
