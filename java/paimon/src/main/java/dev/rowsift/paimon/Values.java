package dev.rowsift.paimon;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.VectorType;
import org.apache.paimon.utils.InternalRowUtils;

/** Exact equality of Paimon values, whatever their representation. */
final class Values {
  private Values() {}

  /** Compares the values at one index of two rows, or of two arrays. */
  static boolean equal(DataType type, DataGetters a, DataGetters b, int i) {
    if (a.isNullAt(i) || b.isNullAt(i)) {
      return a.isNullAt(i) == b.isNullAt(i);
    }
    switch (type.getTypeRoot()) {
      case FLOAT:
        return Float.floatToRawIntBits(a.getFloat(i)) == Float.floatToRawIntBits(b.getFloat(i));
      case DOUBLE:
        return Double.doubleToRawLongBits(a.getDouble(i))
            == Double.doubleToRawLongBits(b.getDouble(i));
      case BINARY:
      case VARBINARY:
      case BLOB:
        return Arrays.equals(a.getBinary(i), b.getBinary(i));
      case VARIANT:
        return Arrays.equals(a.getVariant(i).value(), b.getVariant(i).value())
            && Arrays.equals(a.getVariant(i).metadata(), b.getVariant(i).metadata());
      case ARRAY:
        return equal(((ArrayType) type).getElementType(), a.getArray(i), b.getArray(i));
      case VECTOR:
        return equal(((VectorType) type).getElementType(), a.getArray(i), b.getArray(i));
      case MAP:
        MapType map = (MapType) type;
        return equal(map.getKeyType(), map.getValueType(), a.getMap(i), b.getMap(i));
      case MULTISET:
        DataType element = ((MultisetType) type).getElementType();
        return equal(element, DataTypes.INT(), a.getMap(i), b.getMap(i));
      case ROW:
        RowType row = (RowType) type;
        InternalRow left = a.getRow(i, row.getFieldCount());
        InternalRow right = b.getRow(i, row.getFieldCount());
        return IntStream.range(0, row.getFieldCount())
            .allMatch(field -> equal(row.getTypeAt(field), left, right, field));
      default:
        return Objects.equals(InternalRowUtils.get(a, i, type), InternalRowUtils.get(b, i, type));
    }
  }

  private static boolean equal(DataType element, InternalArray a, InternalArray b) {
    return a.size() == b.size()
        && IntStream.range(0, a.size()).allMatch(i -> equal(element, a, b, i));
  }

  private static boolean equal(DataType key, DataType value, InternalMap a, InternalMap b) {
    return equal(key, a.keyArray(), b.keyArray()) && equal(value, a.valueArray(), b.valueArray());
  }
}
