package dev.rowsift;

import java.util.Arrays;

/** The values of a FIXED_BINARY field. A null reads as zeros. */
public final class FixedBinaryColumn extends Column {
  private final byte[] data;

  FixedBinaryColumn(Field field, int size, int nullCount, long[] validity, byte[] data) {
    super(field, size, nullCount, validity);
    this.data = data;
  }

  /** Returns a copy of a value. */
  public byte[] get(int index) {
    int width = field().byteWidth();
    int start = check(index) * width;
    return Arrays.copyOfRange(data, start, start + width);
  }

  /** Returns all values, {@link Field#byteWidth} bytes each, in an array that is always longer. */
  public byte[] data() {
    return data;
  }
}
