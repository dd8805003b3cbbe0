package dev.rowsift.paimon.tests;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.paimon.data.DataGetters;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;

/** Copies Paimon's values into plain Java ones, which compare and print well. */
public final class Plain {
  private Plain() {}

  public static List<Object> row(InternalRow row, RowType type) {
    return project(row, type, type);
  }

  /** The model of a read: what a row that was written as one type is, read as another. */
  public static List<Object> project(InternalRow row, RowType written, RowType read) {
    List<Object> values = new ArrayList<>();
    for (DataField field : read.getFields()) {
      int at = written.getFieldIndex(field.name());
      values.add(at < 0 ? null : value(row, at, written.getTypeAt(at), field.type()));
    }
    return values;
  }

  private static Object value(DataGetters from, int i, DataType written, DataType read) {
    if (from.isNullAt(i)) {
      return null;
    }
    switch (read.getTypeRoot()) {
      case ROW:
        RowType fields = (RowType) written;
        return project(from.getRow(i, fields.getFieldCount()), fields, (RowType) read);
      case ARRAY:
        return list(
            from.getArray(i),
            ((ArrayType) written).getElementType(),
            ((ArrayType) read).getElementType());
      case MAP:
        return map(from.getMap(i), (MapType) written, (MapType) read);
      case MULTISET:
        MapType counts = new MapType(((MultisetType) read).getElementType(), DataTypes.INT());
        return map(from.getMap(i), counts, counts);
      case VARIANT:
        return from.getVariant(i).toJson();
      case CHAR:
      case VARCHAR:
        return text(from.getString(i).toBytes());
      case BINARY:
      case VARBINARY:
        return text(from.getBinary(i));
      default:
        return InternalRowUtils.get(from, i, read);
    }
  }

  private static String text(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  private static List<Object> list(InternalArray array, DataType written, DataType read) {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < array.size(); i++) {
      values.add(value(array, i, written, read));
    }
    return values;
  }

  private static List<Object> map(InternalMap map, MapType written, MapType read) {
    return Arrays.asList(
        list(map.keyArray(), written.getKeyType(), read.getKeyType()),
        list(map.valueArray(), written.getValueType(), read.getValueType()));
  }
}
