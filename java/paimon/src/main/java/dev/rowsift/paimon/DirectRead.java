package dev.rowsift.paimon;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.metrics.MetricRegistry;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.TopN;
import org.apache.paimon.reader.ReadBatchSizer;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.InnerTableRead;
import org.apache.paimon.table.source.ReadTransform;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.TableRead;
import org.apache.paimon.types.RowType;

/**
 * Reads a split by the direct route where that gains something and its rows are beyond doubt, and
 * by Paimon's own read otherwise. Both emit the same rows in the same order.
 */
final class DirectRead implements InnerTableRead {
  /** One way to read splits, under fixed settings. */
  interface Route {
    boolean takes(Split split);

    RecordReader<InternalRow> open(Split split) throws IOException;
  }

  private final FileStoreTable table;

  /** It gets every setting. */
  private final InnerTableRead stock;

  private RowType readType;
  private Predicate filter;
  private boolean executeFilter;
  private ReadBatchSizer sizer;
  private boolean paimonReads;

  /** Made on first use, and dropped when a setting changes. */
  private Route route;

  /** Null unless rows are to be tested against the filter. */
  private ReadTransform testing;

  private DirectRead(FileStoreTable table) {
    this.table = table;
    stock = table.newRead();
    readType = table.rowType();
  }

  static InnerTableRead of(FileStoreTable table) {
    return new DirectRead(table);
  }

  @Override
  public RecordReader<InternalRow> createReader(Split split) throws IOException {
    if (paimonReads || !route().takes(split)) {
      return stock.createReader(split);
    }
    Activity.DIRECT_SPLITS.increment();
    RecordReader<InternalRow> rows = route.open(split);
    rows = testing == null ? rows : testing.apply(rows);
    return Settings.mode(table.coreOptions().toConfiguration()) == Mode.VERIFY
        ? new VerifiedSplit(rows, stock, split, readType)
        : rows;
  }

  /** Paimon's read applies a limit across the splits. */
  @Override
  public RecordReader<InternalRow> createReader(List<Split> splits) throws IOException {
    return paimonReads ? stock.createReader(splits) : InnerTableRead.super.createReader(splits);
  }

  private Route route() {
    if (route == null) {
      testing =
          executeFilter && filter != null
              ? ReadTransform.create(
                  table.rowType(), readType, filter, true, null, Collections.emptySet())
              : null;
      RowType type = testing == null ? readType : testing.readType();
      route =
          table.coreOptions().dataEvolutionEnabled()
              ? new RowIdRoute(table, type, filter, sizer)
              : new RawRoute(table, type, filter, sizer);
    }
    return route;
  }

  @Override
  public InnerTableRead withFilter(Predicate predicate) {
    stock.withFilter(predicate);
    // Paimon's readers keep the filter that they had when given none.
    paimonReads |= route != null && predicate == null;
    filter = predicate;
    return changed();
  }

  @Override
  public InnerTableRead withReadType(RowType type) {
    stock.withReadType(type);
    readType = type;
    return changed();
  }

  @Override
  @SuppressWarnings("deprecation")
  public InnerTableRead withProjection(int[] projection) {
    return projection == null ? this : withReadType(table.rowType().project(projection));
  }

  @Override
  public TableRead executeFilter() {
    stock.executeFilter();
    executeFilter = true;
    return changed();
  }

  @Override
  public InnerTableRead withReadBatchSizer(ReadBatchSizer batchSizer) {
    stock.withReadBatchSizer(batchSizer);
    sizer = batchSizer;
    return changed();
  }

  private InnerTableRead changed() {
    route = null;
    return this;
  }

  @Override
  public InnerTableRead withTopN(TopN topN) {
    stock.withTopN(topN);
    paimonReads |= topN != null;
    return this;
  }

  @Override
  public InnerTableRead withLimit(long limit) {
    stock.withLimit(limit);
    paimonReads = true;
    return this;
  }

  @Override
  public InnerTableRead forceKeepDelete() {
    stock.forceKeepDelete();
    paimonReads = true;
    return this;
  }

  @Override
  public TableRead withIOManager(IOManager manager) {
    stock.withIOManager(manager);
    return this;
  }

  @Override
  public InnerTableRead withMetricRegistry(MetricRegistry registry) {
    stock.withMetricRegistry(registry);
    return this;
  }
}
