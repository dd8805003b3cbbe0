package dev.rowsift;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;

/** Fields that are siblings. It is immutable, and finds a name without a search. */
final class FieldList extends AbstractList<Field> implements RandomAccess {
  private final Field[] fields;

  /** Made when the first name is asked for. */
  private volatile Map<String, Integer> indexes;

  private FieldList(Field[] fields) {
    this.fields = fields;
  }

  /** Reads what src/jni/schema.rs writes. */
  static FieldList decode(ByteBuffer in) {
    Field[] fields = new Field[in.getInt()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = new Field(in);
    }
    return new FieldList(fields);
  }

  /** Returns the index of the first field of that name. */
  int indexOfName(String name) {
    Map<String, Integer> known = indexes;
    if (known == null) {
      known = new HashMap<>();
      for (int i = fields.length - 1; i >= 0; i--) {
        known.put(fields[i].name(), i);
      }
      indexes = known;
    }
    Integer index = known.get(Objects.requireNonNull(name, "name"));
    if (index == null) {
      throw new IllegalArgumentException("no field is named \"" + name + "\"");
    }
    return index;
  }

  @Override
  public Field get(int index) {
    return fields[index];
  }

  @Override
  public int size() {
    return fields.length;
  }
}
