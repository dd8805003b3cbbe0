package dev.rowsift.paimon;

import java.io.IOException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.io.WriteAbortedException;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.globalindex.IndexedSplit;
import org.apache.paimon.io.DataOutputView;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.utils.Range;
import org.apache.paimon.utils.RoaringBitmap32;
import org.apache.paimon.utils.RoaringNavigableMap64;

/**
 * A split with its share of an index's bitmap. To other code it is an {@link IndexedSplit} with
 * exact ranges, which are made when they are first asked for.
 *
 * <p>Paimon's bitmaps change inside when they are counted or written, hence the locks.
 */
final class BitmapSplit extends IndexedSplit {
  private static final long serialVersionUID = 1L;

  private final RoaringNavigableMap64 ids;

  /** Whether Java serialization must write only Paimon's classes. */
  private final boolean portable;

  private transient List<Range> ranges;

  BitmapSplit(DataSplit files, RoaringNavigableMap64 ids, boolean portable) {
    super(files, null, null);
    this.ids = ids;
    this.portable = portable;
  }

  synchronized RoaringBitmap32 positions(Range file) {
    return RowIds.positions(ids, file);
  }

  @Override
  public synchronized List<Range> rowRanges() {
    if (ranges == null) {
      ranges = PaimonSelections.toRangeList(ids);
    }
    return ranges;
  }

  @Override
  public synchronized long rowCount() {
    return ids.getLongCardinality();
  }

  @Override
  public void serialize(DataOutputView out) throws IOException {
    plain().serialize(out);
  }

  private IndexedSplit plain() {
    return new IndexedSplit(dataSplit(), rowRanges(), null);
  }

  private synchronized Object writeReplace() throws ObjectStreamException {
    try {
      return portable ? plain() : new InTransit(dataSplit(), ids.serialize());
    } catch (IOException e) {
      throw new WriteAbortedException("cannot write a split's bitmap", e);
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof BitmapSplit
        && dataSplit().equals(((BitmapSplit) other).dataSplit())
        && rowRanges().equals(((BitmapSplit) other).rowRanges());
  }

  @Override
  public int hashCode() {
    return Objects.hash(dataSplit(), rowCount());
  }

  @Override
  public String toString() {
    return "IndexedSplit{split=" + dataSplit() + ", rows=" + rowCount() + "}";
  }

  /** The bitmap is standard 64-bit Roaring. */
  private static final class InTransit implements Serializable {
    private static final long serialVersionUID = 1L;

    private final DataSplit files;
    private final byte[] bitmap;

    InTransit(DataSplit files, byte[] bitmap) {
      this.files = files;
      this.bitmap = bitmap;
    }

    private Object readResolve() throws ObjectStreamException {
      RoaringNavigableMap64 ids = new RoaringNavigableMap64();
      try {
        ids.deserialize(bitmap);
      } catch (IOException e) {
        throw new WriteAbortedException("cannot read a split's bitmap", e);
      }
      return new BitmapSplit(files, ids, false);
    }
  }
}
