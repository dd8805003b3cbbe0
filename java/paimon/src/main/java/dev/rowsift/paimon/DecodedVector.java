package dev.rowsift.paimon;

import dev.rowsift.Column;
import org.apache.paimon.data.columnar.ColumnVector;

/**
 * A Paimon vector over the heap arrays of a decoded column.
 *
 * <p>The arrays are filled again once their batch is released. A row that is touched after that
 * shows meaningless values, as with Paimon's reader, but reads nothing outside them.
 */
abstract class DecodedVector implements ColumnVector {
  private final long[] validity;
  private final int size;

  DecodedVector(Column column) {
    validity = column.validity();
    size = column.size();
  }

  @Override
  public final boolean isNullAt(int i) {
    return validity != null && (validity[i >>> 6] & (1L << i)) == 0;
  }

  @Override
  public final int getCapacity() {
    return size;
  }
}
