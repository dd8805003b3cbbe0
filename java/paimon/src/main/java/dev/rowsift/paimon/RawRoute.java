package dev.rowsift.paimon;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.paimon.AppendOnlyFileStore;
import org.apache.paimon.FileStore;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.mergetree.compact.ConcatRecordReader;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.reader.ReadBatchSizer;
import org.apache.paimon.reader.ReaderSupplier;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.splitread.AppendTableRawFileSplitReadProvider;
import org.apache.paimon.table.source.splitread.PrimaryKeyTableRawFileSplitReadProvider;
import org.apache.paimon.table.source.splitread.RawFileSplitReadProvider;
import org.apache.paimon.table.source.splitread.SplitReadConfig;
import org.apache.paimon.table.source.splitread.SplitReadProvider;
import org.apache.paimon.types.RowType;

/** Reads splits whose files need no merging, and never decodes their deleted rows. */
final class RawRoute implements DirectRead.Route {
  private final FileStoreTable table;
  private final boolean filtered;

  /** Paimon's own test of whether a split needs no merging, and its reader for one. */
  private final RawFileSplitReadProvider raw;

  RawRoute(FileStoreTable table, RowType type, Predicate filter, ReadBatchSizer sizer) {
    this.table = table;
    filtered = filter != null;
    SplitReadConfig config =
        read -> read.withReadType(type).withFilter(filter).withReadBatchSizer(sizer);
    FileStore<?> store = table.store();
    raw =
        store instanceof KeyValueFileStore
            ? new PrimaryKeyTableRawFileSplitReadProvider(
                ((KeyValueFileStore) store)::newBatchRawFileRead, config)
            : new AppendTableRawFileSplitReadProvider(
                ((AppendOnlyFileStore) store)::newRead, config);
  }

  @Override
  public boolean takes(Split split) {
    if (!(split instanceof DataSplit)) {
      return false;
    }
    DataSplit data = (DataSplit) split;
    return DataFiles.haveDeletions(data)
        && DataFiles.arePlain(data)
        && !(filtered && DataFiles.haveFileIndex(data.dataFiles()))
        && raw.match(split, new SplitReadProvider.Context(false));
  }

  @Override
  public RecordReader<InternalRow> open(Split split) throws IOException {
    DataSplit data = (DataSplit) split;
    DeletionVector.Factory deletions = DataFiles.deletions(data, table.fileIO());
    List<ReaderSupplier<InternalRow>> readers = new ArrayList<>();
    for (DataFileMeta file : data.dataFiles()) {
      readers.add(
          () ->
              PrivateMembers.call(
                  PrivateMembers.READ_POSITIONS,
                  raw.get().get(),
                  DataFiles.only(data, Collections.singletonList(file)),
                  DataFiles.live(null, file, deletions)));
    }
    return ConcatRecordReader.create(readers);
  }
}
