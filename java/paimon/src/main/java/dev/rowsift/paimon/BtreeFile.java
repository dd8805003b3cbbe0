package dev.rowsift.paimon;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.paimon.fs.Path;
import org.apache.paimon.globalindex.GlobalIndexIOMeta;
import org.apache.paimon.globalindex.GlobalIndexResult;
import org.apache.paimon.globalindex.KeySerializer;
import org.apache.paimon.globalindex.btree.BTreeIndexReader;
import org.apache.paimon.globalindex.io.GlobalIndexFileReader;
import org.apache.paimon.io.cache.CacheManager;
import org.apache.paimon.memory.MemorySlice;
import org.apache.paimon.memory.MemorySliceInput;
import org.apache.paimon.sst.BlockEntry;
import org.apache.paimon.sst.BlockIterator;
import org.apache.paimon.sst.SstFileReader;
import org.apache.paimon.utils.ExceptionUtils;
import org.apache.paimon.utils.RoaringNavigableMap64;

/**
 * One file of a BTree index. Paimon still reads and checks its blocks, but keys are compared only
 * to find where a range ends, and {@link Postings} gathers the row ids.
 *
 * <p>Whatever goes wrong here, Paimon answers the same question itself.
 */
final class BtreeFile extends BTreeIndexReader {
  /** Sends a block's search to its first entry. */
  private static final ToIntFunction<MemorySlice> START = key -> 1;

  private interface Search {
    void collect(Postings postings) throws IOException;
  }

  private final KeySerializer keys;
  private final Comparator<Object> order;
  private final SstFileReader blocks;
  private final int version;
  private final Path path;
  private final int rows;
  private final Mode mode;

  /** The file's ids count from 0 and are below {@code rows}. */
  BtreeFile(
      KeySerializer keys,
      GlobalIndexFileReader streams,
      GlobalIndexIOMeta file,
      CacheManager cache,
      int rows,
      Mode mode)
      throws IOException {
    super(keys, streams, file, cache, null);
    this.keys = keys;
    this.rows = rows;
    this.mode = mode;
    order = keys.createComparator();
    blocks = PrivateMembers.get(PrivateMembers.BLOCKS, this);
    version = PrivateMembers.<Integer>get(PrivateMembers.INDEX_VERSION, this);
    path = file.filePath();
  }

  @Override
  public Optional<GlobalIndexResult> visitEqual(Object key) {
    return answer(found -> lookUp(key, found), () -> super.visitEqual(key));
  }

  @Override
  public Optional<GlobalIndexResult> visitIn(List<Object> wanted) {
    return answer(
        found -> {
          for (Object key : wanted) {
            if (key != null) {
              lookUp(key, found);
            }
          }
        },
        () -> super.visitIn(wanted));
  }

  @Override
  public Optional<GlobalIndexResult> visitLessThan(Object key) {
    return range(START, upTo(key, false), () -> super.visitLessThan(key));
  }

  @Override
  public Optional<GlobalIndexResult> visitLessOrEqual(Object key) {
    return range(START, upTo(key, true), () -> super.visitLessOrEqual(key));
  }

  @Override
  public Optional<GlobalIndexResult> visitGreaterThan(Object key) {
    return range(upTo(key, true), null, () -> super.visitGreaterThan(key));
  }

  @Override
  public Optional<GlobalIndexResult> visitGreaterOrEqual(Object key) {
    return range(upTo(key, false), null, () -> super.visitGreaterOrEqual(key));
  }

  @Override
  public Optional<GlobalIndexResult> visitBetween(Object from, Object to) {
    return visitRange(from, to, true, true);
  }

  @Override
  public Optional<GlobalIndexResult> visitRange(
      Object from, Object to, boolean withFrom, boolean withTo) {
    return range(
        upTo(from, !withFrom),
        upTo(to, withTo),
        () -> super.visitRange(from, to, withFrom, withTo));
  }

  /** A cut between keys: it is negative for those below {@code bound}, and positive above. */
  private ToIntFunction<MemorySlice> upTo(Object bound, boolean inclusive) {
    return key -> {
      int difference = order.compare(keys.deserialize(key), bound);
      return difference < 0 || difference == 0 && inclusive ? -1 : 1;
    };
  }

  private void lookUp(Object key, Postings found) throws IOException {
    byte[] posting = blocks.lookup(keys.serialize(key));
    if (posting != null) {
      found.add(MemorySlice.wrap(posting));
    }
  }

  /** An {@code end} of null lies after the last key. */
  private Optional<GlobalIndexResult> range(
      ToIntFunction<MemorySlice> start,
      ToIntFunction<MemorySlice> end,
      Supplier<Optional<GlobalIndexResult>> paimons) {
    return answer(
        found -> {
          SstFileReader.SstFileIterator file = blocks.createIterator();
          file.seekTo(start);
          BlockIterator block = file.readBatch();
          for (ToIntFunction<MemorySlice> from = start; block != null; from = START) {
            boolean endsHere = end != null && !block.seekTo(end) && block.hasNext();
            block.seekTo(from);
            if (endsHere) {
              addUpTo(end, block, found);
              return;
            }
            addAll(block, found);
            block = file.readBatch();
          }
        },
        paimons);
  }

  private static void addAll(BlockIterator block, Postings found) throws IOException {
    if (block.hasNext()) {
      // After one entry, the block's input stands at the next.
      found.add(block.next().getValue());
      MemorySliceInput rest = PrivateMembers.get(PrivateMembers.BLOCK_INPUT, block);
      found.addEntries(rest.readSlice(rest.available()));
    }
  }

  private static void addUpTo(ToIntFunction<MemorySlice> end, BlockIterator block, Postings found)
      throws IOException {
    while (block.hasNext()) {
      BlockEntry entry = block.next();
      if (end.applyAsInt(entry.getKey()) > 0) {
        return;
      }
      found.add(entry.getValue());
    }
  }

  private Optional<GlobalIndexResult> answer(
      Search search, Supplier<Optional<GlobalIndexResult>> paimons) {
    RoaringNavigableMap64 ids;
    try {
      Postings found = new Postings(version, rows);
      search.collect(found);
      ids = found.finish();
    } catch (IOException | RuntimeException e) {
      Optional<GlobalIndexResult> theirs = paimons.get();
      // Paimon's block cache wraps what the file system throws.
      boolean storage = ExceptionUtils.findThrowable(e.getCause(), IOException.class).isPresent();
      HandoverReader.admit(
          storage ? Fallback.after(e, FallbackReason.FILE_SYSTEM) : Fallback.after(e), path, mode);
      return theirs;
    }
    if (mode == Mode.VERIFY
        && !paimons.get().get().results().toRangeList().equals(ids.toRangeList())) {
      throw new RowsiftReadError("rowsift and Paimon find different rows in " + path, null);
    }
    return Optional.of(new Hits(ids));
  }

  /** Paimon joins the results of an index's files, and then moves them to the index's first row. */
  private static final class Hits implements GlobalIndexResult {
    private final RoaringNavigableMap64 ids;

    Hits(RoaringNavigableMap64 ids) {
      this.ids = ids;
    }

    @Override
    public RoaringNavigableMap64 results() {
      return ids;
    }

    @Override
    public GlobalIndexResult or(GlobalIndexResult other) {
      return new Hits(RoaringNavigableMap64.or(ids, other.results()));
    }

    @Override
    public GlobalIndexResult offset(long first) {
      return first == 0 ? this : new Hits(RowIds.shift(ids, first));
    }
  }
}
