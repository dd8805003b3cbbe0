package dev.rowsift;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The values of a STRING or BINARY field. A null reads as empty. */
public final class BinaryColumn extends Column {
  private final int[] offsets;
  private final byte[] data;

  BinaryColumn(Field field, int size, int nullCount, long[] validity, int[] offsets, byte[] data) {
    super(field, size, nullCount, validity);
    this.offsets = offsets;
    this.data = data;
  }

  /** Returns a copy of a value. */
  public byte[] get(int index) {
    return Arrays.copyOfRange(data, offsets[check(index)], offsets[index + 1]);
  }

  /** Returns a value, decoded as UTF-8. */
  public String getString(int index) {
    int start = offsets[check(index)];
    return new String(data, start, offsets[index + 1] - start, StandardCharsets.UTF_8);
  }

  /** Returns the offsets: value {@code i} is {@code data()[offsets[i], offsets[i + 1])}. */
  public int[] offsets() {
    return offsets;
  }

  /** Returns the bytes of all values, back to back, in an array that is always longer. */
  public byte[] data() {
    return data;
  }
}
