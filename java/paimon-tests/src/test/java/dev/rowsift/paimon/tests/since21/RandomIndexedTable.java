package dev.rowsift.paimon.tests.since21;

import dev.rowsift.paimon.fixtures.Indexes;
import dev.rowsift.paimon.fixtures.Tables;
import dev.rowsift.paimon.fixtures.Warehouse;
import dev.rowsift.paimon.tests.Plain;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.RandomTypes;
import dev.rowsift.paimon.tests.RandomValues;
import dev.rowsift.paimon.tests.TableReads;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * A seeded table with row ids, and a model of its rows. It has several ranges of rows, each in
 * column groups whose row groups and pages end in different places, with indexes and deletions.
 */
final class RandomIndexedTable {
  static final int KEY = 1;
  static final int SCORE = 2;
  static final int LABEL = 3;
  static final int KIND = 4;
  static final int TAGS = 5;
  private static final int AMOUNT = 6;
  private static final int FIRST_RANDOM = 7;

  FileStoreTable table;

  /** By row id. */
  private final List<GenericRow> rows = new ArrayList<>();

  private final BitSet deleted = new BitSet();
  private final Random random;
  private final boolean partitioned;

  RandomIndexedTable(Warehouse warehouse, Random random, int mostRowsPerRange) throws Exception {
    this.random = random;
    partitioned = random.nextBoolean();
    table = warehouse.create("t", schema());
    for (int range = random.nextInt(3); range >= 0; range--) {
      int first = rows.size();
      addRows(range % 2, 200 + random.nextInt(mostRowsPerRange));
      write(first);
      if (first == 0 || random.nextInt(4) > 0) {
        index(first);
      }
      if (random.nextInt(3) > 0) {
        delete(first);
      }
    }
    if (random.nextBoolean()) {
      table = warehouse.alter("t", SchemaChange.updateColumnType("amount", DataTypes.BIGINT()));
      rows.forEach(row -> row.setField(AMOUNT, (long) row.getInt(AMOUNT)));
    }
    table = warehouse.alter("t", SchemaChange.addColumn("later", DataTypes.STRING()));
  }

  private Schema.Builder schema() {
    Schema.Builder schema =
        Tables.withRowIds(Schema.newBuilder())
            .column("part", DataTypes.INT())
            .column("key", DataTypes.INT())
            .column("score", DataTypes.INT())
            .column("label", DataTypes.STRING())
            .column("kind", DataTypes.INT())
            .column("tags", DataTypes.ARRAY(DataTypes.INT()))
            .column("amount", DataTypes.INT())
            .option("scalar-index.search-mode", "full")
            .option("deletion-vectors.enabled", "true")
            .option("deletion-vectors.bitmap64", "" + random.nextBoolean())
            .option("btree-index.file-version", "" + (1 + random.nextInt(2)))
            .option("btree-index.block-size", (128 << random.nextInt(8)) + " b")
            .option("btree-index.compression", random.nextBoolean() ? "none" : "zstd")
            .option("sorted-index.records-per-file", "" + (500 << random.nextInt(10)))
            .option("source.split.target-size", random.nextBoolean() ? "1 b" : "128 mb")
            .option("read.batch-size", "" + (16 << random.nextInt(8)));
    for (DataField field : new RandomTypes(random).table().getFields()) {
      schema.column(field.name(), field.type().nullable());
    }
    return partitioned ? schema.partitionKeys("part") : schema;
  }

  private void addRows(int part, int count) {
    RowType type = table.rowType();
    RoaringBitmap32 flagged = RandomSelections.below(count, random);
    int first = rows.size();
    for (InternalRow values : RandomValues.rows(type, count, random)) {
      GenericRow row = new GenericRow(type.getFieldCount() + 2);
      for (int i = FIRST_RANDOM; i < type.getFieldCount(); i++) {
        row.setField(i, InternalRowUtils.get(values, i, type.getTypeAt(i)));
      }
      int id = rows.size();
      row.setField(0, part);
      row.setField(KEY, id);
      row.setField(SCORE, random.nextInt(10) == 0 ? null : random.nextInt(1000));
      row.setField(LABEL, label(random.nextInt(50)));
      row.setField(KIND, flagged.contains(id - first) ? 0 : 1 + random.nextInt(3));
      row.setField(
          TAGS, new GenericArray(random.ints(random.nextInt(3), 0, 9).distinct().toArray()));
      row.setField(AMOUNT, random.nextInt());
      // After the column that is added later.
      row.setField(type.getFieldCount() + 1, (long) id);
      rows.add(row);
    }
  }

  static BinaryString label(int number) {
    return BinaryString.fromString("label " + number);
  }

  private void write(int first) throws Exception {
    int groups = 1 + random.nextInt(3);
    int[] groupOf = random.ints(table.rowType().getFieldCount(), 0, groups).toArray();
    for (int group = 0; group < groups; group++) {
      int wanted = group;
      write(first, group == 0, i -> groupOf[i] == wanted);
    }
    if (random.nextBoolean()) {
      rows.subList(first, rows.size()).forEach(row -> row.setField(AMOUNT, random.nextInt(100)));
      write(first, false, i -> i == AMOUNT);
    }
  }

  /** Every group starts with the partition's column, where Paimon's writer looks for it. */
  private void write(int first, boolean newRows, IntPredicate wanted) throws Exception {
    RowType type = table.rowType();
    int[] fields =
        IntStream.range(0, type.getFieldCount()).filter(i -> i == 0 || wanted.test(i)).toArray();
    boolean fileIndex = wanted.test(KIND) && random.nextInt(4) == 0;
    Tables.appendColumns(
        TableReads.with(
            fileIndex ? TableReads.with(table, "file-index.bitmap.columns", "kind") : table,
            "parquet.block.size",
            "" + (4096 << random.nextInt(10)),
            "parquet.page.row.count.limit",
            "" + (50 << random.nextInt(8))),
        type.project(fields).getFieldNames(),
        newRows ? null : (Long) (long) first,
        rows.size() - first,
        i -> GenericRow.of(IntStream.of(fields).mapToObj(rows.get(first + i)::getField).toArray()));
  }

  private void index(int first) throws Exception {
    index(first, "btree", KEY);
    index(first, "btree", SCORE);
    index(first, "btree", LABEL);
    index(first, "bitmap", KIND);
    index(first, "multivalue", TAGS);
  }

  @SuppressWarnings("unchecked")
  private void index(int first, String kind, int column) throws Exception {
    List<GenericRow> entries = new ArrayList<>();
    for (int id = first; id < rows.size(); id++) {
      Object value = rows.get(id).getField(column);
      if (column != TAGS) {
        entries.add(GenericRow.of(value, (long) id));
        continue;
      }
      for (int tag : ((InternalArray) value).toIntArray()) {
        entries.add(GenericRow.of(tag, (long) id));
      }
    }
    entries.sort(
        Comparator.comparing(
            entry -> (Comparable<Object>) entry.getField(0),
            Comparator.nullsFirst(Comparable::compareTo)));
    Indexes.build(
        table,
        kind,
        table.rowType().getFieldNames().get(column),
        new Range(first, rows.size() - 1),
        partition(first),
        entries.stream().map(InternalRow.class::cast));
  }

  private BinaryRow partition(int id) {
    return partitioned ? BinaryRow.singleColumn(rows.get(id).getInt(0)) : BinaryRow.EMPTY_ROW;
  }

  private void delete(int first) throws Exception {
    int count = rows.size() - first;
    RoaringBitmap32 gone = RandomSelections.below(count, random);
    gone.add(random.nextInt(count));
    gone.iterator().forEachRemaining(position -> deleted.set(first + position));
    Indexes.deleteFromRange(
        table, partition(first), first, IntStream.range(0, count).filter(gone::contains));
  }

  /** The table's fields and {@code _ROW_ID}. */
  RowType typeWithIds() {
    return SpecialFields.rowTypeWithRowId(table.rowType());
  }

  int size() {
    return rows.size();
  }

  /** Returns the live rows that pass a filter, which may be null, in order of their text. */
  List<List<Object>> expected(Predicate filter, RowType read) {
    RowType written = typeWithIds();
    return TableReads.sorted(
        IntStream.range(0, rows.size())
            .filter(id -> !deleted.get(id) && (filter == null || filter.test(rows.get(id))))
            .mapToObj(id -> Plain.project(rows.get(id), written, read)));
  }
}
