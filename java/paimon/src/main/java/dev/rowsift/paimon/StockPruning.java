package dev.rowsift.paimon;

import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.stream.LongStream;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.shade.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.paimon.shade.org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.paimon.shade.org.apache.parquet.internal.filter2.columnindex.RowRanges;

/**
 * Asks Paimon's own reader which rows it would return under the query's filters.
 *
 * <p>Filters only prune, and Flink checkpoints a count of emitted rows, so two readers must agree
 * on the very rows. Each release of Paimon prunes a little differently. Its reader does all of that
 * as it opens, before any data page is read, so we open it and take its answer. This is the only
 * class that names Paimon's copy of parquet-java.
 */
final class StockPruning {
  private static final PrivateField DELEGATE = new PrivateField("delegate");
  private static final PrivateField FILE_READER = new PrivateField("reader");

  private StockPruning() {}

  /** Returns the first and last position of each range of kept rows, or null if all are kept. */
  static long[] keptRanges(FormatReaderFactory stock, Context context, FileBytes bytes)
      throws Fallback {
    Context shared =
        Forwarding.replacing(Context.class, context, "fileIO", () -> sharing(context, bytes));
    try (FileRecordReader<InternalRow> reader = stock.createReader(shared)) {
      // By name, since it has moved between packages.
      boolean isPlain = reader.getClass().getName().endsWith(".VectorizedParquetRecordReader");
      Object plain = isPlain ? reader : DELEGATE.of(reader);
      Object file = FILE_READER.of(plain);
      if (!(file instanceof ParquetFileReader)) {
        throw new NoSuchFieldException("a ParquetFileReader");
      }
      return keptRanges((ParquetFileReader) file);
    } catch (ReflectiveOperationException e) {
      throw Fallback.after(e, FallbackReason.PAIMON_VERSION);
    } catch (IOException | RuntimeException e) {
      throw Fallback.after(e, FallbackReason.FILE_FEATURE);
    }
  }

  private static long[] keptRanges(ParquetFileReader file)
      throws ReflectiveOperationException, Fallback {
    boolean wholeGroups = file.getFilteredRecordCount() == file.getRecordCount();
    if (wholeGroups && !file.rowGroupsFiltered()) {
      return null;
    }
    Method rangesOfGroup = ParquetFileReader.class.getDeclaredMethod("getRowRanges", int.class);
    rangesOfGroup.setAccessible(true);
    LongStream.Builder bounds = LongStream.builder();
    for (int i = 0; i < file.getRowGroups().size(); i++) {
      BlockMetaData group = file.getRowGroups().get(i);
      long first = group.getRowIndexOffset();
      if (group.getRowCount() == 0) {
        continue;
      }
      if (first < 0) {
        throw new Fallback(FallbackReason.FILE_FEATURE, "Paimon cannot place a row group");
      }
      if (wholeGroups) {
        bounds.add(first).add(first + group.getRowCount() - 1);
      } else {
        for (RowRanges.Range range : ((RowRanges) rangesOfGroup.invoke(file, i)).getRanges()) {
          bounds.add(first + range.from).add(first + range.to);
        }
      }
    }
    return bounds.build().toArray();
  }

  private static FileIO sharing(Context context, FileBytes bytes) {
    return Forwarding.replacing(
        FileIO.class, context.fileIO(), "newInputStream", () -> new View(bytes));
  }

  /** The bytes that we hold open, as a stream that Paimon may close. */
  private static final class View extends SeekableInputStream {
    private final FileBytes bytes;
    private final byte[] single = new byte[1];
    private long position;

    View(FileBytes bytes) {
      this.bytes = bytes;
    }

    @Override
    public void seek(long to) throws IOException {
      if (to < 0) {
        throw new EOFException("cannot seek to " + to);
      }
      position = to;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public int read() throws IOException {
      return read(single, 0, 1) < 0 ? -1 : single[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int length) throws IOException {
      if (position >= bytes.size()) {
        return length == 0 ? 0 : -1;
      }
      int count = (int) Math.min(length, bytes.size() - position);
      bytes.readAt(position, into, at, count);
      position += count;
      return count;
    }

    @Override
    public void close() {}
  }
}
