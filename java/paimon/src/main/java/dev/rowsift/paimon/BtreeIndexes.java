package dev.rowsift.paimon;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.apache.paimon.globalindex.GlobalIndexIOMeta;
import org.apache.paimon.globalindex.GlobalIndexReader;
import org.apache.paimon.globalindex.GlobalIndexer;
import org.apache.paimon.globalindex.GlobalIndexerFactory;
import org.apache.paimon.globalindex.KeySerializer;
import org.apache.paimon.globalindex.btree.BTreeGlobalIndexer;
import org.apache.paimon.globalindex.btree.BTreeGlobalIndexerFactory;
import org.apache.paimon.globalindex.btree.BTreeIndexOptions;
import org.apache.paimon.globalindex.btree.BTreeIndexReader;
import org.apache.paimon.globalindex.btree.LazyFilteredBTreeReader;
import org.apache.paimon.globalindex.io.GlobalIndexFileReader;
import org.apache.paimon.io.cache.CacheManager;
import org.apache.paimon.options.Options;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.LazyField;
import org.apache.paimon.utils.Range;

/**
 * Paimon's BTree index, with its files read by {@link BtreeFile}.
 *
 * <p>It stands in Paimon's registry only while a direct plan is being made, so that the registry
 * never keeps our class loader, nor meets it closed.
 */
final class BtreeIndexes extends BTreeGlobalIndexerFactory {
  private static final Map<String, GlobalIndexerFactory> REGISTRY =
      PrivateMembers.get(PrivateMembers.INDEXERS, null);

  private static int plans;

  /** Null if the registry had another factory than Paimon's, which is then left there. */
  private static GlobalIndexerFactory displaced;

  private BtreeIndexes() {}

  static void install() {
    synchronized (REGISTRY) {
      GlobalIndexerFactory present = REGISTRY.get(IDENTIFIER);
      if (plans++ == 0
          && present != null
          && present.getClass() == BTreeGlobalIndexerFactory.class) {
        displaced = REGISTRY.put(IDENTIFIER, new BtreeIndexes());
      }
    }
  }

  static void uninstall() {
    synchronized (REGISTRY) {
      if (--plans == 0 && displaced != null) {
        REGISTRY.put(IDENTIFIER, displaced);
        displaced = null;
      }
    }
  }

  /** Other threads may be planning for other tables meanwhile. */
  @Override
  public GlobalIndexer create(List<DataField> fields, Options options) {
    return fields.size() == 1 && Settings.mode(options) != Mode.OFF && Settings.directRoute(options)
        ? new Indexer(fields, options)
        : super.create(fields, options);
  }

  private static final class Indexer extends BTreeGlobalIndexer {
    private final List<DataField> fields;
    private final Options options;

    Indexer(List<DataField> fields, Options options) {
      super(fields, options);
      this.fields = fields;
      this.options = options;
    }

    @Override
    public GlobalIndexReader createReader(
        GlobalIndexFileReader streams,
        List<GlobalIndexIOMeta> files,
        long rows,
        List<Range> onlyRows,
        ExecutorService executor) {
      if (onlyRows != null || rows > Integer.MAX_VALUE) {
        return super.createReader(streams, files, rows, onlyRows, executor);
      }
      KeySerializer keys = KeySerializer.create(fields.get(0).type());
      CacheManager cache =
          PrivateMembers.<LazyField<CacheManager>>get(PrivateMembers.BLOCK_CACHE, this).get();
      long scanLimit = options.get(BTreeIndexOptions.BTREE_INDEX_FALLBACK_SCAN_MAX_SIZE).getBytes();
      Mode mode = Settings.mode(options);
      return new LazyFilteredBTreeReader(
          files, fields, keys, streams, cache, scanLimit, rows, null, executor) {
        @Override
        protected BTreeIndexReader openReader(GlobalIndexIOMeta file) {
          try {
            return new BtreeFile(keys, streams, file, cache, (int) rows, mode);
          } catch (IOException e) {
            throw new UncheckedIOException("cannot open the index " + file.filePath(), e);
          }
        }
      };
    }
  }
}
