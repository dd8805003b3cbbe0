package dev.rowsift.paimon;

import dev.rowsift.paimon.Settings.PushFilters;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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
 * by Paimon's own read otherwise. Both emit the same rows in the same order, unless filters are
 * pushed down {@linkplain PushFilters#ALWAYS always}.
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

  /** The latest call for each setting, to be made again on {@link #filtering}. */
  private final Map<String, Consumer<DirectRead>> calls = new LinkedHashMap<>();

  private RowType readType;
  private Predicate filter;
  private boolean executeFilter;
  private ReadBatchSizer sizer;
  private boolean paimonReads;

  /** Made on first use, and dropped when a setting changes. */
  private Route route;

  /** Null unless rows are to be tested against the filter. */
  private ReadTransform testing;

  /** Null unless the files' readers may evaluate the filter. */
  private Pushdown pushdown;

  /** This read, of the table whose readers do so. */
  private DirectRead filtering;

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
    if (paimonReads) {
      return stock.createReader(split);
    }
    prepare();
    RecordReader<InternalRow> rows;
    if (pushdown != null && pushdown.takes(split)) {
      Activity.FILTERED_SPLITS.increment();
      rows =
          filtering.route.takes(split)
              ? filtering.open(split)
              : filtering.stock.createReader(split);
    } else if (route.takes(split)) {
      rows = open(split);
    } else {
      return stock.createReader(split);
    }
    return verifies() ? new VerifiedSplit(rows, stock, split, readType) : rows;
  }

  private RecordReader<InternalRow> open(Split split) throws IOException {
    Activity.DIRECT_SPLITS.increment();
    RecordReader<InternalRow> rows = route.open(split);
    return testing == null ? rows : testing.apply(rows);
  }

  private boolean verifies() {
    return Settings.mode(table.coreOptions().toConfiguration()) == Mode.VERIFY;
  }

  /** Paimon's read applies a limit across the splits. */
  @Override
  public RecordReader<InternalRow> createReader(List<Split> splits) throws IOException {
    return paimonReads ? stock.createReader(splits) : InnerTableRead.super.createReader(splits);
  }

  private void prepare() {
    if (route != null) {
      return;
    }
    pushdown = pushesFilter() ? new Pushdown(table, filter) : null;
    filtering = pushdown == null ? null : likeThis(pushdown.filteringTable());
    chooseRoute();
  }

  private boolean pushesFilter() {
    PushFilters when = Settings.pushFilters(table.coreOptions().toConfiguration());
    // Rows that are not tested afterwards cannot be compared with Paimon's.
    return filter != null
        && (executeFilter ? when != PushFilters.NEVER : when == PushFilters.ALWAYS && !verifies());
  }

  private DirectRead likeThis(FileStoreTable other) {
    DirectRead read = new DirectRead(other);
    calls.values().forEach(call -> call.accept(read));
    read.chooseRoute();
    return read;
  }

  private void chooseRoute() {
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

  @Override
  public InnerTableRead withFilter(Predicate predicate) {
    stock.withFilter(predicate);
    // Paimon's readers keep the filter that they had when given none.
    paimonReads |= route != null && predicate == null;
    filter = predicate;
    return changed("filter", read -> read.withFilter(predicate));
  }

  @Override
  public InnerTableRead withReadType(RowType type) {
    stock.withReadType(type);
    readType = type;
    return changed("type", read -> read.withReadType(type));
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
    return changed("execute", DirectRead::executeFilter);
  }

  @Override
  public InnerTableRead withReadBatchSizer(ReadBatchSizer batchSizer) {
    stock.withReadBatchSizer(batchSizer);
    sizer = batchSizer;
    return changed("sizer", read -> read.withReadBatchSizer(batchSizer));
  }

  private InnerTableRead changed(String setting, Consumer<DirectRead> call) {
    calls.put(setting, call);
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
    return changed("manager", read -> read.withIOManager(manager));
  }

  @Override
  public InnerTableRead withMetricRegistry(MetricRegistry registry) {
    stock.withMetricRegistry(registry);
    return changed("registry", read -> read.withMetricRegistry(registry));
  }
}
