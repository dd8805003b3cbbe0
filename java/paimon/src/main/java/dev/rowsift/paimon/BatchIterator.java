package dev.rowsift.paimon;

import dev.rowsift.Batch;
import java.io.IOException;
import java.util.function.Function;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.columnar.ColumnVector;
import org.apache.paimon.data.columnar.ColumnarRow;
import org.apache.paimon.data.columnar.ColumnarRowIterator;
import org.apache.paimon.data.columnar.VectorizedColumnBatch;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.fs.Path;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.VectorizedRecordIterator;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * The rows of one decoded batch, with their positions.
 *
 * <p>Paimon applies the file's selection to every batch again, after it has mapped and transformed
 * it. Ours hold only selected rows, so each of those steps yields an iterator that remembers this.
 */
class BatchIterator extends ColumnarRowIterator {
  private final long[] positions;

  /** The bitmap that the rows are known to be in, or null. */
  private final RoaringBitmap32 applied;

  private BatchIterator(
      Path file, ColumnarRow row, Runnable release, long[] positions, RoaringBitmap32 applied) {
    super(file, row, release);
    this.positions = positions;
    this.applied = applied;
    num = row.batch().getNumRows();
  }

  static FileRecordIterator<InternalRow> over(Batch batch, Projection projection, Context context) {
    ColumnarRow row = new ColumnarRow(new DecodedBatch(projection.vectors(batch), batch.rows()));
    if (PaimonVersion.ROWS_TAKE_FILE_IO) {
      row.setFileIO(context.fileIO());
    }
    long[] positions = projection.positions(batch);
    RoaringBitmap32 selection = PaimonVersion.selection(context);
    return projection.isFlat() && selection == null
        ? new Flat(context.filePath(), row, batch::close, positions, null)
        : new BatchIterator(context.filePath(), row, batch::close, positions, selection);
  }

  /** Touches what we inherit, so that a Paimon without it fails now and not amid a file. */
  static void link() {
    ColumnVector[] none = {};
    ColumnarRow row = new ColumnarRow(new DecodedBatch(none, 0));
    new Flat(null, row, null, new long[0], null).copy(none).skip();
  }

  @Override
  public final long returnedPosition() {
    if (index == 0) {
      throw new IllegalStateException("no row has been returned yet");
    }
    return positions[index - 1];
  }

  @Override
  public final boolean skip() {
    if (index == num) {
      return false;
    }
    index++;
    return true;
  }

  final int remaining() {
    return num - index;
  }

  /** Says whether two unread batches of one selection hold the same rows. */
  final boolean linesUpWith(BatchIterator other) {
    return index == 0
        && other.index == 0
        && num == other.num
        && positions[0] == other.positions[0]
        && positions[num - 1] == other.positions[num - 1];
  }

  final ColumnVector[] columns() {
    return row.batch().columns;
  }

  /** Returns an iterator from the first row on, and leaves this one as it is. */
  @Override
  public final BatchIterator copy(ColumnVector[] vectors) {
    return this instanceof Flat
        ? new Flat(filePath, row.copy(vectors), recycler, positions, applied)
        : new BatchIterator(filePath, row.copy(vectors), recycler, positions, applied);
  }

  @Override
  public final FileRecordIterator<InternalRow> selection(RoaringBitmap32 bitmap) {
    return bitmap == applied ? this : super.selection(bitmap);
  }

  @Override
  public final <R> FileRecordIterator<R> transform(Function<InternalRow, R> function) {
    return new Transformed<>(this, function, applied);
  }

  /** Paimon offers whole vectors to its Arrow converter only with no nesting and no selection. */
  private static final class Flat extends BatchIterator implements VectorizedRecordIterator {
    Flat(Path file, ColumnarRow row, Runnable release, long[] positions, RoaringBitmap32 applied) {
      super(file, row, release, positions, applied);
    }

    @Override
    public VectorizedColumnBatch batch() {
      return row.batch();
    }
  }

  private static final class Transformed<S, T> extends ForwardingIterator<S, T> {
    private final Function<S, T> function;
    private final RoaringBitmap32 applied;

    Transformed(FileRecordIterator<S> source, Function<S, T> function, RoaringBitmap32 applied) {
      super(source);
      this.function = function;
      this.applied = applied;
    }

    @Override
    public T next() throws IOException {
      S record = source.next();
      return record == null ? null : function.apply(record);
    }

    @Override
    public boolean skip() throws IOException {
      return source.skip();
    }

    @Override
    public FileRecordIterator<T> selection(RoaringBitmap32 bitmap) {
      return bitmap == applied ? this : super.selection(bitmap);
    }

    @Override
    public <R> FileRecordIterator<R> transform(Function<T, R> after) {
      return new Transformed<>(this, after, applied);
    }
  }
}
