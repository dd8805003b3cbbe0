package dev.rowsift.paimon;

import dev.rowsift.Column;
import dev.rowsift.ListColumn;
import dev.rowsift.MapColumn;
import dev.rowsift.RepeatedColumn;
import dev.rowsift.paimon.Projection.Binding;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.InternalVector;
import org.apache.paimon.data.columnar.ArrayColumnVector;
import org.apache.paimon.data.columnar.ColumnVector;
import org.apache.paimon.data.columnar.ColumnarArray;
import org.apache.paimon.data.columnar.ColumnarMap;
import org.apache.paimon.data.columnar.ColumnarRow;
import org.apache.paimon.data.columnar.ColumnarVec;
import org.apache.paimon.data.columnar.MapColumnVector;
import org.apache.paimon.data.columnar.RowColumnVector;
import org.apache.paimon.data.columnar.VecColumnVector;
import org.apache.paimon.data.columnar.VectorizedColumnBatch;

/** The vectors of Paimon's ROW, ARRAY, VECTOR and MAP. */
final class NestedVectors {
  private NestedVectors() {}

  static ColumnVector rows(Column column, ColumnVector[] fields) {
    return new Rows(column, fields);
  }

  static ColumnVector arrays(ListColumn column, Binding elements) {
    return new Lists(column, elements.apply(column.elements()));
  }

  static ColumnVector vectors(ListColumn column, Binding elements, int length) {
    return new Vectors(column, elements.apply(column.elements()), length);
  }

  static ColumnVector maps(MapColumn column, Binding keys, Binding values) {
    return new Maps(column, keys.apply(column.keys()), values.apply(column.values()));
  }

  private static final class Rows extends DecodedVector implements RowColumnVector {
    private final VectorizedColumnBatch fields;

    Rows(Column column, ColumnVector[] children) {
      super(column);
      fields = new DecodedBatch(children, column.size());
    }

    @Override
    public InternalRow getRow(int i) {
      return new ColumnarRow(fields, i);
    }

    @Override
    public VectorizedColumnBatch getBatch() {
      return fields;
    }

    @Override
    public ColumnVector[] getChildren() {
      return fields.columns;
    }
  }

  /** Values that are each a span of the vectors below. Even a stale span stays inside those. */
  private abstract static class Spans extends DecodedVector {
    final ColumnVector first;
    private final int[] offsets;
    private final int limit;

    Spans(RepeatedColumn column, ColumnVector first) {
      super(column);
      this.first = first;
      offsets = column.offsets();
      limit = offsets[column.size()];
    }

    final int start(int i) {
      return offsets[i];
    }

    final int length(int i) {
      return Math.max(0, Math.min(offsets[i + 1], limit) - offsets[i]);
    }

    @Override
    public ColumnVector[] getChildren() {
      return new ColumnVector[] {first};
    }
  }

  /** Known to {@link DecodedBatch}. */
  static final class Lists extends Spans implements ArrayColumnVector {
    Lists(ListColumn column, ColumnVector elements) {
      super(column, elements);
    }

    @Override
    public InternalArray getArray(int i) {
      return new ColumnarArray(first, start(i), length(i));
    }

    @Override
    public ColumnVector getColumnVector() {
      return first;
    }
  }

  /** Loaded only for a VECTOR column, since Paimon 1.3 lacks its interface. */
  private static final class Vectors extends Spans implements VecColumnVector {
    private final int dimensions;

    Vectors(ListColumn column, ColumnVector elements, int dimensions) {
      super(column, elements);
      this.dimensions = dimensions;
    }

    @Override
    public InternalVector getVector(int i) {
      if (length(i) != dimensions) {
        throw new IllegalArgumentException(
            "a VECTOR of " + dimensions + " is stored with " + length(i) + " elements");
      }
      return ColumnarVec.DEFAULT_FACTORY.create(first, start(i), dimensions);
    }

    @Override
    public ColumnVector getColumnVector() {
      return first;
    }

    @Override
    public int getVectorSize() {
      return dimensions;
    }
  }

  private static final class Maps extends Spans implements MapColumnVector {
    private final ColumnVector values;

    Maps(MapColumn column, ColumnVector keys, ColumnVector values) {
      super(column, keys);
      this.values = values;
    }

    @Override
    public InternalMap getMap(int i) {
      return new ColumnarMap(first, values, start(i), length(i));
    }

    @Override
    public ColumnVector[] getChildren() {
      return new ColumnVector[] {first, values};
    }
  }
}
