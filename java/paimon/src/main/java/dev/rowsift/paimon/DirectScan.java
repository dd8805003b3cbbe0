package dev.rowsift.paimon;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.globalindex.DataEvolutionBatchScan;
import org.apache.paimon.globalindex.GlobalIndexResult;
import org.apache.paimon.globalindex.ScoredGlobalIndexResult;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.predicate.TopN;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.AppendBatchTableScan;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DataTableScan;
import org.apache.paimon.table.source.InnerTableScan;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringNavigableMap64;
import org.apache.paimon.utils.RowRangeIndex;

/**
 * Paimon's scan of a table with row ids, but an index's bitmap stays a bitmap.
 *
 * <p>Paimon evaluates the index and finds the files. For that it gets ranges that merely cover the
 * bitmap, and those never leave this class: every split is then given its exact share.
 */
final class DirectScan extends DataEvolutionBatchScan {
  private final FileStoreTable table;
  private final AppendBatchTableScan dataScan;

  /** Whether the scan has a setting that Paimon weighs against its indexes. */
  private boolean paimonPlans;

  private DirectScan(FileStoreTable table, AppendBatchTableScan dataScan) {
    super(table, dataScan);
    this.table = table;
    this.dataScan = dataScan;
    paimonPlans =
        table.coreOptions().toConfiguration().get(CoreOptions.GLOBAL_INDEX_QUERY_IN_READER_ENABLED);
  }

  /** Takes a scan that has no settings yet. */
  static DataTableScan replacing(DataTableScan stock, FileStoreTable table) {
    return stock.getClass() == DataEvolutionBatchScan.class
        ? new DirectScan(table, PrivateMembers.get(PrivateMembers.DATA_SCAN, stock))
        : stock;
  }

  @Override
  public InnerTableScan withLimit(long limit) {
    paimonPlans = true;
    return super.withLimit(limit);
  }

  @Override
  public InnerTableScan withTopN(TopN topN) {
    paimonPlans |= topN != null;
    return super.withTopN(topN);
  }

  /** A filter on {@code _ROW_ID} comes here too. */
  @Override
  public InnerTableScan withRowRanges(List<Range> ranges) {
    paimonPlans |= ranges != null;
    return super.withRowRanges(ranges);
  }

  @Override
  public InnerTableScan withRowRangeIndex(RowRangeIndex ranges) {
    paimonPlans |= ranges != null;
    return super.withRowRangeIndex(ranges);
  }

  @Override
  public DataEvolutionBatchScan withGlobalIndexResult(GlobalIndexResult result) {
    paimonPlans |= result instanceof ScoredGlobalIndexResult;
    return super.withGlobalIndexResult(result);
  }

  @Override
  public Plan plan() {
    if (paimonPlans) {
      return super.plan();
    }
    Optional<GlobalIndexResult> result = evaluateIndex();
    if (!result.isPresent()) {
      return dataScan.plan();
    }
    if (result.get() instanceof ScoredGlobalIndexResult) {
      withGlobalIndexResult(result.get());
      return super.plan();
    }
    RoaringNavigableMap64 ids = result.get().results();
    boolean portable = Settings.portableSplits(table.coreOptions().toConfiguration());
    dataScan.withRowRangeIndex(RowRangeIndex.create(RowIds.cover(ids)));
    List<Split> splits = new ArrayList<>();
    for (Split covered : dataScan.plan().splits()) {
      share((DataSplit) covered, ids, portable).ifPresent(splits::add);
    }
    Activity.DIRECT_PLANS.increment();
    return () -> splits;
  }

  private Optional<GlobalIndexResult> evaluateIndex() {
    BtreeIndexes.install();
    try {
      return PrivateMembers.call(PrivateMembers.EVALUATE_INDEX, this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      BtreeIndexes.uninstall();
    }
  }

  /** Keeps the files that hold any of the ids, as exact ranges would have. */
  private static Optional<Split> share(
      DataSplit covered, RoaringNavigableMap64 ids, boolean portable) {
    List<Range> held =
        covered.dataFiles().stream()
            .map(DataFileMeta::nonNullRowIdRange)
            .collect(Collectors.toList());
    RoaringNavigableMap64 share = RowIds.within(ids, held);
    return covered
        .filterDataFile(
            file -> share.intersects(file.nonNullFirstRowId(), file.nonNullRowIdRange().to + 1))
        .map(files -> new BitmapSplit(files, share, portable));
  }
}
