package dev.rowsift.paimon;

import dev.rowsift.Rowsift;
import dev.rowsift.Selection;
import dev.rowsift.SelectionReader;
import java.io.IOException;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * Drops the records whose positions a bitmap does not hold.
 *
 * <p>The bitmap crosses once, and its positions come back many at a time, so that a record costs
 * one comparison.
 */
final class SelectingReader<T> implements FileRecordReader<T> {
  private static final long END = -1;

  private final FileRecordReader<T> reader;
  private final RoaringBitmap32 bitmap;

  /** Null if the native library is not available. */
  private final SelectionReader selection;

  /** The lowest selected position that the reader has not passed, or {@link #END}. */
  private long wanted;

  SelectingReader(FileRecordReader<T> reader, RoaringBitmap32 bitmap) {
    this.reader = reader;
    this.bitmap = bitmap;
    selection = Rowsift.isAvailable() ? send(bitmap) : null;
    wanted = firstFrom(0);
  }

  private static SelectionReader send(RoaringBitmap32 bitmap) {
    try (Selection sent = Bitmaps.toSelection(bitmap)) {
      return sent.reader();
    }
  }

  @Override
  public FileRecordIterator<T> readBatch() throws IOException {
    FileRecordIterator<T> batch = wanted == END ? null : reader.readBatch();
    return batch == null ? null : new Selected(batch);
  }

  private long firstFrom(long position) {
    if (selection == null) {
      return position >>> Integer.SIZE == 0 ? bitmap.nextValue((int) position) : END;
    }
    selection.seek(position);
    return nextSent();
  }

  private long nextSent() {
    return selection.hasNext() ? selection.nextLong() : END;
  }

  private boolean isSelected(long position) {
    return position >= wanted && reaches(position);
  }

  /** Apart from the test above, so that the JIT always inlines that. */
  private boolean reaches(long position) {
    if (position > wanted) {
      wanted = firstFrom(position);
    }
    if (position != wanted) {
      return false;
    }
    wanted = selection == null ? firstFrom(position + 1) : nextSent();
    return true;
  }

  @Override
  public void close() throws IOException {
    if (selection != null) {
      selection.close();
    }
    reader.close();
  }

  private final class Selected extends ForwardingIterator<T, T> {
    Selected(FileRecordIterator<T> source) {
      super(source);
    }

    @Override
    public T next() throws IOException {
      while (wanted != END) {
        T record = source.next();
        if (record == null || isSelected(source.returnedPosition())) {
          return record;
        }
      }
      return null;
    }

    @Override
    public boolean skip() throws IOException {
      while (wanted != END && source.skip()) {
        if (isSelected(source.returnedPosition())) {
          return true;
        }
      }
      return false;
    }
  }
}
