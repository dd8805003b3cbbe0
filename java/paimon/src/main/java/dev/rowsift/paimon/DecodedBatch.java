package dev.rowsift.paimon;

import org.apache.paimon.data.columnar.ColumnVector;
import org.apache.paimon.data.columnar.VectorizedColumnBatch;

/**
 * Columns whose null test the JIT can inline.
 *
 * <p>Paimon tests columns of every type from one call site, which therefore stays an interface
 * call. Each of its getters sees one type of column, and is inlined as it is.
 */
final class DecodedBatch extends VectorizedColumnBatch {
  private static final long serialVersionUID = 1L;

  DecodedBatch(ColumnVector[] vectors, int rows) {
    super(vectors);
    setNumRows(rows);
  }

  @Override
  public boolean isNullAt(int row, int column) {
    ColumnVector vector = columns[column];
    return vector instanceof DecodedVector
        ? ((DecodedVector) vector).isNullAt(row)
        : vector.isNullAt(row);
  }

  @Override
  public VectorizedColumnBatch copy(ColumnVector[] vectors) {
    return new DecodedBatch(vectors, getNumRows());
  }
}
