package dev.rowsift.paimon;

import dev.rowsift.ByteSource;
import dev.rowsift.ParquetFile;
import dev.rowsift.ParquetOptions;
import dev.rowsift.ReadRequest;
import dev.rowsift.RowGroup;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.fs.FileRange;
import org.apache.paimon.fs.SeekableInputStream;
import org.apache.paimon.fs.VectoredReadable;
import org.apache.paimon.fs.local.LocalFileIO;

/**
 * A file's bytes, from one stream of Paimon's {@code FileIO}, in no more requests than Paimon's own
 * reader makes.
 *
 * <p>The footer and the page indexes lie together at the file's end. That tail is kept, and grows
 * backwards on demand, so that pruning and reading pay for it once between them. Whatever the
 * stream throws leaves here as a {@link StreamFailure}.
 */
final class FileBytes implements ByteSource, Closeable {
  /** The footer's length, and the magic. */
  private static final int TRAILER = 8;

  private static final int FOOTER_GUESS = 16 << 10;
  private static final int LOCAL_TAIL_LIMIT = 256 << 10;
  private static final int REMOTE_TAIL_LIMIT = 4 << 20;

  /** The most that Paimon asks of a stream in one call. */
  private static final int REMOTE_CHUNK = 8 << 20;

  private static final int REMOTE_MERGE_GAP = 1 << 20;
  private static final int GAP_CHUNK = 64 << 10;
  private static final long VECTORED_TIMEOUT_SECONDS = 300;
  private static final byte[] EMPTY = {};
  private static final PrivateField CHANNEL = new PrivateField("channel");

  private final SeekableInputStream stream;
  private final long size;

  /** The stream's own channel if it is a local file's, and otherwise null. */
  private final FileChannel local;

  private byte[] tail = EMPTY;

  /** A read from here on extends the tail. */
  private long tailFloor;

  /** The most unwanted bytes that are read between two requests, in place of a seek. */
  private int widestGap;

  private FileBytes(SeekableInputStream stream, long size) {
    this.stream = stream;
    this.size = size;
    local = channelOf(stream);
    tailFloor = size;
  }

  static FileBytes open(Context context) throws StreamFailure {
    try {
      long size = context.fileSize();
      return new FileBytes(context.fileIO().newInputStream(context.filePath()), size);
    } catch (IOException | RuntimeException e) {
      throw new StreamFailure(e);
    }
  }

  /** A channel fills native memory itself, which saves two copies of each page. */
  private static FileChannel channelOf(SeekableInputStream stream) {
    // A subclass may read something else.
    if (stream.getClass() != LocalFileIO.LocalSeekableInputStream.class) {
      return null;
    }
    try {
      return (FileChannel) CHANNEL.of(stream);
    } catch (ReflectiveOperationException | ClassCastException e) {
      return null;
    }
  }

  /**
   * Reads and parses the footer.
   *
   * @param exactly whether to spend a second request so as to read no byte of a page
   */
  ParquetFile openFile(boolean exactly) throws IOException {
    if (size < TRAILER) {
      throw new EOFException(size + " bytes are too few for a Parquet file");
    }
    extendTail(Math.max(0, size - (exactly ? TRAILER : FOOTER_GUESS)));
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - TRAILER);
    long footerAndTrailer = Integer.toUnsignedLong(length) + TRAILER;
    ParquetFile file;
    if (footerAndTrailer <= Math.min(size, REMOTE_TAIL_LIMIT)) {
      extendTail(size - footerAndTrailer);
      file = ParquetFile.open(this, tail);
    } else {
      file = ParquetFile.open(this);
    }
    tailFloor = Math.max(0, size - (local != null ? LOCAL_TAIL_LIMIT : REMOTE_TAIL_LIMIT));
    for (RowGroup group : file.rowGroups()) {
      tailFloor = Math.max(tailFloor, group.offset() + group.bytes());
    }
    return file;
  }

  /**
   * Fits a reader's requests to what one costs on a remote stream. The defaults suit a local one.
   *
   * @param pruned whether a filter has ruled out pages, which are then not read even as a gap
   */
  void planReads(ParquetOptions options, List<RowGroup> groups, int threads, boolean pruned) {
    if (local != null) {
      return;
    }
    // Paimon holds a whole row group too. Any less would cost a seek for each column, each time.
    long group = groups.stream().mapToLong(RowGroup::bytes).max().orElse(0);
    // With threads, a reader fetches half of its read-ahead at a time.
    options.readAhead(threads > 1 ? 2 * group : group);
    // A vectored stream merges by its own measure.
    widestGap = pruned || stream instanceof VectoredReadable ? 0 : REMOTE_MERGE_GAP;
    options.mergeGap(widestGap);
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public boolean isLocal() {
    return local != null;
  }

  @Override
  public void read(List<ReadRequest> requests) throws IOException {
    List<ReadRequest> unmet = new ArrayList<>(requests.size());
    for (ReadRequest request : requests) {
      if (reachesTail(request.offset())) {
        request.put(tail, (int) (request.offset() - tailStart()), request.length());
      } else {
        unmet.add(request);
      }
    }
    if (local != null) {
      readLocally(unmet);
    } else if (stream instanceof VectoredReadable && unmet.size() > 1) {
      readVectored(unmet);
    } else {
      readInTurn(unmet);
    }
  }

  private void readLocally(List<ReadRequest> requests) throws StreamFailure {
    try {
      ByteSource.of(local).read(requests);
      for (ReadRequest request : requests) {
        Activity.BYTES_FETCHED.add(request.length());
      }
    } catch (IOException e) {
      throw new StreamFailure(e);
    }
  }

  private void readInTurn(List<ReadRequest> requests) throws IOException {
    int longest = requests.size() > 1 ? Math.min(widestGap, GAP_CHUNK) : 0;
    for (ReadRequest request : requests) {
      longest = Math.max(longest, request.length());
    }
    byte[] chunk = new byte[Math.min(longest, REMOTE_CHUNK)];
    long end = -1;
    for (ReadRequest request : requests) {
      // The reader joins only the gaps that its read-ahead has room for. These take none.
      if (end >= 0 && request.offset() - end <= widestGap) {
        discard(end, request.offset(), chunk);
      }
      end = request.offset() + request.length();
      while (request.remaining() > 0) {
        int count = Math.min(request.remaining(), chunk.length);
        fetch(end - request.remaining(), chunk, 0, count);
        request.put(chunk, 0, count);
      }
    }
  }

  private void discard(long from, long to, byte[] chunk) throws IOException {
    for (long at = from; at < to; at += chunk.length) {
      fetch(at, chunk, 0, (int) Math.min(to - at, chunk.length));
    }
  }

  private void readVectored(List<ReadRequest> requests) throws IOException {
    List<FileRange> ranges = new ArrayList<>(requests.size());
    for (ReadRequest request : requests) {
      ranges.add(FileRange.createFileRange(request.offset(), request.length()));
    }
    try {
      ((VectoredReadable) stream).readVectored(ranges);
      for (int i = 0; i < ranges.size(); i++) {
        byte[] data = ranges.get(i).getData().get(VECTORED_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        requests.get(i).put(data, 0, requests.get(i).length());
        Activity.BYTES_FETCHED.add(requests.get(i).length());
      }
    } catch (ExecutionException e) {
      throw new StreamFailure(e.getCause());
    } catch (IOException | RuntimeException | TimeoutException | InterruptedException e) {
      throw new StreamFailure(e);
    }
  }

  /** Reads exactly {@code length} bytes, which must lie inside the file. */
  void readAt(long offset, byte[] into, int at, int length) throws IOException {
    if (reachesTail(offset)) {
      System.arraycopy(tail, (int) (offset - tailStart()), into, at, length);
    } else {
      fetch(offset, into, at, length);
    }
  }

  private long tailStart() {
    return size - tail.length;
  }

  private boolean reachesTail(long offset) throws IOException {
    if (offset >= tailFloor) {
      extendTail(offset);
    }
    return offset >= tailStart();
  }

  private void extendTail(long start) throws IOException {
    if (start < tailStart()) {
      byte[] longer = new byte[(int) (size - start)];
      int added = longer.length - tail.length;
      fetch(start, longer, 0, added);
      System.arraycopy(tail, 0, longer, added, tail.length);
      tail = longer;
    }
  }

  private void fetch(long offset, byte[] into, int at, int length) throws IOException {
    Activity.BYTES_FETCHED.add(length);
    try {
      if (local != null) {
        ((VectoredReadable) stream).preadFully(offset, into, at, length);
        return;
      }
      if (stream.getPos() != offset) {
        stream.seek(offset);
      }
      for (int done = 0; done < length; ) {
        int count = stream.read(into, at + done, length - done);
        if (count < 0) {
          throw new EOFException("the file ends at byte " + (offset + done) + " of " + size);
        }
        done += count;
      }
    } catch (IOException | RuntimeException e) {
      throw new StreamFailure(e);
    }
  }

  /** Closes after a failure, which a second one must not replace. */
  void abandon() {
    try {
      stream.close();
    } catch (IOException | RuntimeException e) {
      Activity.failedToClose(e);
    }
  }

  @Override
  public void close() throws IOException {
    stream.close();
  }

  /** Tells what the file system threw from what rowsift made of the bytes. */
  static final class StreamFailure extends IOException {
    private static final long serialVersionUID = 1L;

    StreamFailure(Throwable cause) {
      super(cause);
    }
  }
}
