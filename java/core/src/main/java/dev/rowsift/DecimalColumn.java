package dev.rowsift;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** The values of a DECIMAL field, as unscaled two's-complement integers. */
public final class DecimalColumn extends Column {
  private final long[] values;
  private final int longsPerValue;

  DecimalColumn(Field field, int size, int nullCount, long[] validity, long[] values) {
    super(field, size, nullCount, validity);
    this.values = values;
    longsPerValue = field.byteWidth() / Long.BYTES;
  }

  /** Returns a value. A null reads as 0. */
  public BigDecimal get(int index) {
    int low = check(index) * longsPerValue;
    if (longsPerValue == 1) {
      return BigDecimal.valueOf(values[low], field().scale());
    }
    ByteBuffer bigEndian = ByteBuffer.allocate(longsPerValue * Long.BYTES);
    for (int at = low + longsPerValue - 1; at >= low; at--) {
      bigEndian.putLong(values[at]);
    }
    return new BigDecimal(new BigInteger(bigEndian.array()), field().scale());
  }

  /** Returns 1 for a precision of up to 18 digits, 2 for up to 38, and otherwise 4. */
  public int longsPerValue() {
    return longsPerValue;
  }

  /** Returns the array behind this column: {@link #longsPerValue} each, the lowest first. */
  public long[] values() {
    return values;
  }
}
