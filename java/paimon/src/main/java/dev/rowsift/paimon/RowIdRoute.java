package dev.rowsift.paimon;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.AppendOnlyFileStore;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.globalindex.IndexedSplit;
import org.apache.paimon.globalindex.IndexedSplitRecordReader;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.mergetree.compact.ConcatRecordReader;
import org.apache.paimon.operation.DataEvolutionSplitRead;
import org.apache.paimon.operation.SplitRead;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.reader.EmptyFileRecordReader;
import org.apache.paimon.reader.ReadBatchSizer;
import org.apache.paimon.reader.ReaderSupplier;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.DataEvolutionUtils;
import org.apache.paimon.utils.IOUtils;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * Reads splits of a table with row ids. Each range of rows gets its slice of the split's bitmap,
 * less its deleted rows, and its column groups are joined by vector.
 *
 * <p>Paimon's own reader opens every file, so schema changes, partitions and row ids stay its work.
 */
final class RowIdRoute implements DirectRead.Route {
  private final FileStoreTable table;
  private final RowType type;
  private final Predicate filter;
  private final Map<Long, TableSchema> schemas = new HashMap<>();

  /** Reads a range of rows as Paimon would. */
  private final SplitRead<InternalRow> whole;

  /** Read one column group each, with no filter, as Paimon does. */
  private final SplitRead<InternalRow> leading;

  private final SplitRead<InternalRow> following;

  /** It is set just before a following group reads, so all of them share it. */
  private final ReadBatchSizer pace = new ReadBatchSizer();

  RowIdRoute(FileStoreTable table, RowType type, Predicate filter, ReadBatchSizer sizer) {
    this.table = table;
    this.type = type;
    this.filter = filter;
    AppendOnlyFileStore store = (AppendOnlyFileStore) table.store();
    whole =
        store
            .newDataEvolutionRead()
            .withReadType(type)
            .withFilter(filter)
            .withReadBatchSizer(sizer);
    leading = store.newDataEvolutionRead().withReadBatchSizer(sizer);
    following = store.newDataEvolutionRead().withReadBatchSizer(pace);
    schemas.put(table.schema().id(), table.schema());
  }

  @Override
  public boolean takes(Split split) {
    if (split instanceof DataSplit) {
      DataSplit data = (DataSplit) split;
      return DataFiles.arePlain(data)
          && (DataFiles.haveDeletions(data) || groups(data).size() < data.dataFiles().size());
    }
    return (split instanceof BitmapSplit || split.getClass() == IndexedSplit.class)
        && ((IndexedSplit) split).scores() == null
        && DataFiles.arePlain(((IndexedSplit) split).dataSplit());
  }

  @Override
  public RecordReader<InternalRow> open(Split split) throws IOException {
    IndexedSplit indexed = split instanceof IndexedSplit ? (IndexedSplit) split : null;
    DataSplit data = indexed == null ? (DataSplit) split : indexed.dataSplit();
    DeletionVector.Factory deletions = DataFiles.deletions(data, table.fileIO());
    List<ReaderSupplier<InternalRow>> readers = new ArrayList<>();
    for (List<DataFileMeta> group : groups(data)) {
      readers.add(
          () -> {
            DataFileMeta anchor = DataEvolutionUtils.retrieveAnchorFile(group, file -> file);
            RoaringBitmap32 hits = hits(indexed, anchor.nonNullRowIdRange());
            return open(data, group, DataFiles.live(hits, anchor, deletions));
          });
    }
    RecordReader<InternalRow> rows = ConcatRecordReader.create(readers);
    return indexed == null
        ? rows
        : new IndexedSplitRecordReader(rows, IndexedSplitRecordReader.readInfo(type, indexed));
  }

  /** The files of each range of rows, newest first. */
  private static List<List<DataFileMeta>> groups(DataSplit split) {
    return DataEvolutionSplitRead.mergeRangesAndSort(split.dataFiles());
  }

  private static RoaringBitmap32 hits(IndexedSplit split, Range rows) {
    if (split instanceof BitmapSplit) {
      return ((BitmapSplit) split).positions(rows);
    }
    return split == null ? null : RowIds.positions(split.rowRanges(), rows);
  }

  private RecordReader<InternalRow> open(
      DataSplit split, List<DataFileMeta> group, RoaringBitmap32 positions) throws IOException {
    if (positions != null && positions.isEmpty()) {
      return new EmptyFileRecordReader<>();
    }
    List<DataFileMeta> files = new ArrayList<>();
    group.forEach(file -> files.add(DataFiles.selecting(file, positions)));
    int[] owners = owners(group);
    return owners == null
        ? whole.createReader(DataFiles.only(split, files))
        : join(split, files, owners);
  }

  /**
   * Returns the file that each field comes from, which is the newest that has it, or null if Paimon
   * is to join them. A field that none has is read, as nulls, from the first that is read at all.
   */
  private int[] owners(List<DataFileMeta> group) {
    if (group.size() == 1
        || filter != null && DataFiles.haveFileIndex(group)
        || table.coreOptions().dataEvolutionNestedFieldEnabled()) {
      return null;
    }
    int[] owners = new int[type.getFieldCount()];
    Arrays.fill(owners, -1);
    int first = -1;
    for (int i = group.size() - 1; i >= 0; i--) {
      TableSchema schema =
          schemas.computeIfAbsent(group.get(i).schemaId(), table.schemaManager()::schema);
      if (new CoreOptions(schema.options()).dataEvolutionNestedFieldEnabled()) {
        return null;
      }
      RowType stored =
          SpecialFields.rowTypeWithRowTracking(
              schema.dataFileSchema(group.get(i).writeCols()).logicalRowType());
      for (int field = 0; field < owners.length; field++) {
        if (stored.containsField(type.getFields().get(field).id())) {
          owners[field] = i;
          first = i;
        }
      }
    }
    for (int field = 0; field < owners.length; field++) {
      if (owners[field] < 0) {
        if (!type.getTypeAt(field).isNullable()) {
          return null;
        }
        owners[field] = first;
      }
    }
    return first < 0 ? null : owners;
  }

  private RecordReader<InternalRow> join(DataSplit split, List<DataFileMeta> files, int[] owners)
      throws IOException {
    JoinedReader joined = new JoinedReader(owners.length, pace);
    boolean opened = false;
    try {
      SplitRead<InternalRow> read = leading;
      for (int owner : IntStream.of(owners).sorted().distinct().toArray()) {
        int[] fields = IntStream.range(0, owners.length).filter(f -> owners[f] == owner).toArray();
        DataSplit file = DataFiles.only(split, files.subList(owner, owner + 1));
        joined.add(read.withReadType(type.project(fields)).createReader(file), fields);
        read = following;
      }
      opened = true;
      return joined;
    } finally {
      if (!opened) {
        IOUtils.closeQuietly(joined);
      }
    }
  }
}
