package dev.rowsift.paimon;

import java.lang.reflect.Field;

/** A field that Paimon does not expose. Each use has a way to do without it. */
final class PrivateField {
  private final String name;
  private volatile Field found;

  PrivateField(String name) {
    this.name = name;
  }

  /** Returns its value in an object whose own class declares it. */
  Object of(Object owner) throws ReflectiveOperationException {
    Field field = found;
    if (field == null || field.getDeclaringClass() != owner.getClass()) {
      field = owner.getClass().getDeclaredField(name);
      try {
        field.setAccessible(true);
      } catch (RuntimeException refused) {
        throw new IllegalAccessException(refused.toString());
      }
      found = field;
    }
    return field.get(owner);
  }
}
