package dev.rowsift.paimon;

import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.columnar.ColumnVector;
import org.apache.paimon.data.columnar.VectorizedColumnBatch;

/**
 * Columns whose accessors the JIT can inline.
 *
 * <p>Paimon tests columns of every type for null from one call site, which stays an interface call,
 * and it searches each array column's interfaces for a vector's. A test for a class is cheaper than
 * either. Its getters of numbers each see one type of column, and are inlined as they are.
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
  public BinaryString getString(int row, int column) {
    ColumnVector vector = columns[column];
    return vector instanceof ScalarVectors.Binaries
        ? ((ScalarVectors.Binaries) vector).getString(row)
        : super.getString(row, column);
  }

  @Override
  public InternalArray getArray(int row, int column) {
    ColumnVector vector = columns[column];
    return vector instanceof NestedVectors.Lists
        ? ((NestedVectors.Lists) vector).getArray(row)
        : super.getArray(row, column);
  }

  @Override
  public VectorizedColumnBatch copy(ColumnVector[] vectors) {
    return new DecodedBatch(vectors, getNumRows());
  }
}
