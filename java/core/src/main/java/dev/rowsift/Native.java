package dev.rowsift;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;

/**
 * The natives, and the members that the library looks up by name.
 *
 * <p>Signatures hold only primitives and {@code java.*} types, so that they survive shading. A
 * {@code long} handle must come from a {@link Handle} that stays acquired for the whole call. A
 * {@code source} argument keeps that {@link SourceAdapter} reachable, since the library holds it
 * weakly. The library trusts the bounds that it is given for an array {@code out}.
 */
final class Native {
  /** A library is used only if it has the same number. Raise it with any change here. */
  private static final int PROTOCOL = 6;

  private static final int INVALID_ARGUMENT = 1;
  private static final int CORRUPT = 2;
  private static final int UNSUPPORTED = 3;
  private static final int IO = 4;
  private static final int LIMIT_EXCEEDED = 5;
  private static final int NO_SUCH_FILE = 6;

  private Native() {}

  /** The library finds this class, whatever it is now called, by this method's name. */
  static void loadRowsiftLibrary(String path) {
    System.load(path);
    if (protocol() != PROTOCOL) {
      throw new UnsatisfiedLinkError("the library is of another version than this jar");
    }
  }

  /** Called by the library to throw its errors. {@code source} is that of the call, or null. */
  static void raise(int kind, byte[] utf8, Object source) throws IOException {
    Throwable cause = kind == IO && source != null ? ((SourceAdapter) source).failure : null;
    String message = new String(utf8, StandardCharsets.UTF_8);
    switch (kind) {
      case INVALID_ARGUMENT:
        throw new IllegalArgumentException(message);
      case CORRUPT:
        throw new CorruptDataException(message);
      case UNSUPPORTED:
        throw new UnsupportedFeatureException(message);
      case IO:
        throw new IOException(message, cause);
      case LIMIT_EXCEEDED:
        throw new LimitExceededException(message);
      case NO_SUCH_FILE:
        throw new NoSuchFileException(null, null, message);
      default:
        throw new InternalException(message);
    }
  }

  /** Called by the library, so that running out of heap is the JVM's own error. */
  static byte[] newBytes(int length) {
    return new byte[length];
  }

  /** As {@link #newBytes}. */
  static long[] newLongs(int length) {
    return new long[length];
  }

  private static native int protocol();

  static native byte[] version();

  static native long liveBytes();

  static native byte[] kernelName();

  static native void release(long handle);

  /**
   * Returns the number of ranges, whether or not they fit. The library works in {@code out} itself,
   * so no other thread may be able to write to it meanwhile.
   */
  static native long bitmapToRanges(
      byte[] bytes, int offset, int length, int format, long[] out, int room) throws IOException;

  static native long selectionFromBitmap(byte[] bytes, int offset, int length, int format)
      throws IOException;

  static native long selectionFromRanges(long[] bounds);

  static native long selectionFromPositions(long[] positions);

  static native long selectionCardinality(long selection);

  static native long selectionBound(long selection, boolean last);

  static native boolean selectionContains(long selection, long position);

  static native long selectionCombine(long left, long right, int operation);

  static native long selectionSlice(long selection, long start, long length);

  static native byte[] selectionSerialize(long selection, int format);

  static native long walkOpen(long selection);

  /** {@code isPrivate} says that no other thread can write to {@code out}, which saves a copy. */
  static native int walkPositions(
      long reader, long[] out, int offset, int length, boolean isPrivate);

  static native int walkRanges(long reader, long[] out, int offset, int length, boolean isPrivate);

  static native long walkSkip(long reader, long count);

  static native void walkSeek(long reader, long position);

  static native int walkWindowOffsets(long reader, long start, int length, int[] out, int room);

  static native int walkWindowMask(long reader, long start, int length, long[] out);

  static native long fileOpenPath(byte[] path) throws IOException;

  static native long fileOpenBytes(byte[] bytes) throws IOException;

  static native long fileOpenSource(Object source, long size, boolean local, byte[] footer)
      throws IOException;

  static native long fileWithSource(long file, Object source, long size, boolean local)
      throws IOException;

  static native long fileWithIdentity(long file, byte[] identity);

  static native long fileSelect(
      long file,
      Object source,
      long size,
      boolean local,
      long include,
      long exclude,
      byte[] filter,
      byte[] options,
      long budget,
      long cache,
      int precision)
      throws IOException;

  static native long fileRows(long file);

  static native long[] fileRowGroups(long file);

  static native byte[] fileSchema(long file) throws IOException;

  static native byte[] fileMetadata(long file, byte[] key);

  /** Takes the rows at {@code positions}, unless that is null. */
  static native long readerOpen(
      long file,
      Object source,
      long size,
      boolean local,
      long include,
      long exclude,
      long[] positions,
      byte[] options,
      long budget,
      long cache)
      throws IOException;

  static native byte[] readerSchema(long reader);

  /** Decodes a batch and returns its rows, or 0. {@link BatchStorage} describes the shape. */
  static native int readerDecode(long reader, Object source, long[] shape) throws IOException;

  /** Copies out the decoded batch. Each array must be of the type that its buffer has. */
  static native void readerCopy(long reader, Object[] arrays);

  static native long readerSkip(long reader, Object source, long rows) throws IOException;

  static native void readerSetBatchSize(long reader, int rows);

  static native long readerCounter(long reader, int counter);

  static native long readerEstimate(long reader, Object source, int counter) throws IOException;

  /** Returns the address of a stream struct that lives as long as the reader's handle. */
  static native long readerExport(long reader, Object source) throws IOException;

  static native long budgetNew(long bytes);

  static native long budgetBytes(long budget, boolean atPeak);

  static native long cacheNew(long bytes);

  static native long cacheCounter(long cache, int counter);

  static native void requestPut(long address, byte[] bytes, int offset, int length);

  static native ByteBuffer requestView(long address, int length);
}
