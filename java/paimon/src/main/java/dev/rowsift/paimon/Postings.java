package dev.rowsift.paimon;

import java.io.IOException;
import org.apache.paimon.memory.MemorySlice;
import org.apache.paimon.utils.RoaringNavigableMap64;

/**
 * Gathers the row ids of a BTree index's entries, which come in any order.
 *
 * <p>In version 1 an entry's value is a count and then its ids, all as varints. In version 2 a byte
 * says whether one id follows, a count and the gaps between ids, or a 64-bit Roaring bitmap.
 */
final class Postings {
  private static final int SINGLE = 0;
  private static final int LIST = 1;
  private static final int ROARING = 2;

  /** A bit for every row is taken once that comes to at most 64 bytes for each id so far. */
  private static final int ROWS_PER_ID = 512;

  private final int version;
  private final int rows;
  private final RoaringNavigableMap64 ids = new RoaringNavigableMap64();
  private int singles;

  /** Null while ids are few, and go straight into the bitmap. */
  private long[] words;

  private byte[] bytes;
  private int at;

  Postings(int version, int rows) {
    this.version = version;
    this.rows = rows;
  }

  /** Adds one entry's rows. */
  void add(MemorySlice value) throws IOException {
    start(value);
    addValue(at + value.length());
  }

  /**
   * Adds the rows of consecutive entries: each a key and a value, and each of those led by its
   * length.
   */
  void addEntries(MemorySlice entries) throws IOException {
    start(entries);
    for (int end = at + entries.length(); at < end; ) {
      int keyLength = lengthWithin(end);
      at += keyLength;
      int valueLength = lengthWithin(end);
      addValue(at + valueLength);
    }
  }

  private void start(MemorySlice slice) {
    bytes = slice.getHeapMemory();
    at = slice.offset();
  }

  private void addValue(int end) throws IOException {
    int kind = version == 1 ? LIST : bytes[at++];
    if (kind == SINGLE) {
      add(varint());
    } else if (kind == LIST) {
      long id = 0;
      for (int left = lengthWithin(end); left > 0; left--) {
        id = version == 1 ? varint() : id + varint();
        add(id);
      }
    } else if (kind == ROARING) {
      RoaringNavigableMap64 stored = new RoaringNavigableMap64();
      stored.deserialize(bytes, at, end - at);
      ids.or(stored);
      at = end;
    }
    if (at != end || kind < SINGLE || kind > ROARING) {
      throw new IOException("an entry of kind " + kind + " does not fill its bytes");
    }
  }

  /** Reads a count of things that take at least a byte each. */
  private int lengthWithin(int end) throws IOException {
    long length = varint();
    if (length < 0 || length > end - at) {
      throw new IOException("a length of " + length + " passes the end of its entry or block");
    }
    return (int) length;
  }

  private long varint() {
    long value = 0;
    int next = at;
    for (int shift = 0; ; shift += 7) {
      byte part = bytes[next++];
      value |= (part & 0x7fL) << shift;
      if (part >= 0) {
        at = next;
        return value;
      }
    }
  }

  private void add(long id) throws IOException {
    if (id < 0 || id >= rows) {
      throw new IOException("row " + id + " in an index of " + rows + " rows");
    }
    if (words != null) {
      words[(int) id >>> 6] |= 1L << id;
      return;
    }
    ids.add(id);
    if (++singles > rows / ROWS_PER_ID) {
      words = new long[(rows >>> 6) + 1];
    }
  }

  RoaringNavigableMap64 finish() {
    if (words != null) {
      ids.or(RowIds.ofWords(words));
    }
    return ids;
  }
}
