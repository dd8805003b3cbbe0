package dev.rowsift.paimon;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.paimon.globalindex.IndexedSplit;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateVisitor;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;

/**
 * Decides which splits may lose, in their files' readers, every row that fails a query's filter.
 *
 * <p>Paimon gives a format only the predicates that it may prune by, and for one snapshot's rows
 * what holds of a page holds of a row. It does not for a diff of two snapshots, where a row that is
 * missing from one side is reported as a change.
 */
final class Pushdown {
  private static final List<DataTypeRoot> WIDER_AND_WIDER =
      Arrays.asList(
          DataTypeRoot.TINYINT, DataTypeRoot.SMALLINT, DataTypeRoot.INTEGER, DataTypeRoot.BIGINT);

  private final FileStoreTable table;
  private final Set<String> tested;
  private final Map<Long, Boolean> fitsBySchema = new HashMap<>();

  Pushdown(FileStoreTable table, Predicate filter) {
    this.table = table;
    tested = PredicateVisitor.collectFieldNames(filter);
    fitsBySchema.put(table.schema().id(), true);
  }

  /** Returns a copy of the table whose readers filter. It must not leave this JVM, or write. */
  FileStoreTable filteringTable() {
    Map<String, String> options = new HashMap<>(table.schema().options());
    Settings.markFiltering(options);
    return table.copy(table.schema().copy(options));
  }

  boolean takes(Split split) {
    Split data = split instanceof IndexedSplit ? ((IndexedSplit) split).dataSplit() : split;
    return data.getClass() == DataSplit.class
        && ((DataSplit) data).dataFiles().stream().allMatch(this::fits);
  }

  private boolean fits(DataFileMeta file) {
    return fitsBySchema.computeIfAbsent(
        file.schemaId(), id -> keepsValues(table.schemaManager().schema(id).logicalRowType()));
  }

  /** Says whether each tested column is read from such a file as the values that it stores. */
  private boolean keepsValues(RowType stored) {
    for (DataField field : table.rowType().getFields()) {
      if (tested.contains(field.name())
          && stored.containsField(field.id())
          && !keepsValues(stored.getField(field.id()).type(), field.type())) {
        return false;
      }
    }
    return true;
  }

  private static boolean keepsValues(DataType stored, DataType read) {
    int width = WIDER_AND_WIDER.indexOf(stored.getTypeRoot());
    return stored.equalsIgnoreNullable(read)
        || width >= 0 && width < WIDER_AND_WIDER.indexOf(read.getTypeRoot());
  }
}
