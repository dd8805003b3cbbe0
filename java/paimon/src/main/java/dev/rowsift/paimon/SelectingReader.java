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
 * <p>The bitmap crosses once, and comes back as masks of many positions each, so that a record
 * costs one bit test.
 */
final class SelectingReader<T> implements FileRecordReader<T> {
  private static final int WINDOW = 1 << 14;

  private final FileRecordReader<T> reader;
  private final RoaringBitmap32 bitmap;

  /** Null if the native library is not available. */
  private final SelectionReader selection;

  private final long last;
  private final long[] mask = new long[WINDOW / Long.SIZE];
  private long windowStart = -WINDOW;
  private boolean finished;

  SelectingReader(FileRecordReader<T> reader, RoaringBitmap32 bitmap) {
    this.reader = reader;
    this.bitmap = bitmap;
    finished = bitmap.isEmpty();
    last = finished ? -1 : Integer.toUnsignedLong(bitmap.last());
    selection = Rowsift.isAvailable() ? send(bitmap) : null;
  }

  private static SelectionReader send(RoaringBitmap32 bitmap) {
    try (Selection sent = Bitmaps.toSelection(bitmap)) {
      return sent.reader();
    }
  }

  @Override
  public FileRecordIterator<T> readBatch() throws IOException {
    FileRecordIterator<T> batch = finished ? null : reader.readBatch();
    if (batch == null) {
      return null;
    }
    return selection == null ? batch.selection(bitmap) : new Selected(batch);
  }

  private boolean isSelected(long position) {
    long offset = position - windowStart;
    if (offset < 0 || offset >= WINDOW) {
      windowStart = position;
      offset = 0;
      selection.windowMask(position, WINDOW, mask);
    }
    if (position >= last) {
      finished = true;
    }
    return (mask[(int) offset >>> 6] >>> offset & 1) != 0;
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
      while (!finished) {
        T record = source.next();
        if (record == null || isSelected(source.returnedPosition())) {
          return record;
        }
      }
      return null;
    }

    @Override
    public boolean skip() throws IOException {
      while (!finished && source.skip()) {
        if (isSelected(source.returnedPosition())) {
          return true;
        }
      }
      return false;
    }
  }
}
