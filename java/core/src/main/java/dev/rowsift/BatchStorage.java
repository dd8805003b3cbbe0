package dev.rowsift;

import java.lang.reflect.Array;
import java.util.List;

/**
 * The reusable arrays of one batch, and the columns over them.
 *
 * <p>Fields are numbered parents first. The library gives the shape of each as five longs: its
 * values, its nulls, and the bytes of its three buffers, which are validity, offsets and values. It
 * then copies buffer {@code b} of field {@code f} into {@code arrays[3 * f + b]}, and trusts that
 * array to be large enough.
 */
final class BatchStorage {
  private static final int BUFFERS = 3;
  private static final int SHAPE = 2 + BUFFERS;
  private static final int VALIDITY = 0;
  private static final int OFFSETS = 1;
  private static final int VALUES = 2;
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  final long[] shape;
  final Object[] arrays;
  private int nextField;

  BatchStorage(List<Field> fields) {
    int count = count(fields);
    shape = new long[SHAPE * count];
    arrays = new Object[BUFFERS * count];
  }

  private static int count(List<Field> fields) {
    int count = fields.size();
    for (Field field : fields) {
      count += count(field.children());
    }
    return count;
  }

  /** Makes room for {@link #shape}, and returns columns that the library has yet to fill. */
  Column[] prepare(List<Field> fields) {
    nextField = 0;
    return columns(fields);
  }

  private Column[] columns(List<Field> fields) {
    Column[] columns = new Column[fields.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = column(fields.get(i), nextField++);
    }
    return columns;
  }

  private Column column(Field field, int at) {
    int size = length(shape[SHAPE * at]);
    int nulls = (int) shape[SHAPE * at + 1];
    boolean hasValidity = bytes(at, VALIDITY) > 0;
    long[] valid = hasValidity ? (long[]) array(at, VALIDITY, long.class, Long.BYTES) : null;
    switch (field.type()) {
      case NULL:
        return new NullColumn(field, size);
      case BOOLEAN:
        return new BooleanColumn(field, size, nulls, valid, longs(at));
      case FLOAT32:
        float[] floats = (float[]) array(at, VALUES, float.class, Float.BYTES);
        return new FloatColumn(field, size, nulls, valid, floats);
      case FLOAT64:
        double[] doubles = (double[]) array(at, VALUES, double.class, Double.BYTES);
        return new DoubleColumn(field, size, nulls, valid, doubles);
      case DECIMAL:
        return new DecimalColumn(field, size, nulls, valid, longs(at));
      case STRING:
      case BINARY:
        return new BinaryColumn(field, size, nulls, valid, ints(at, OFFSETS), bytes(at));
      case FIXED_BINARY:
        return new FixedBinaryColumn(field, size, nulls, valid, bytes(at));
      case LIST:
        Column elements = columns(field.children())[0];
        return new ListColumn(field, size, nulls, valid, ints(at, OFFSETS), elements);
      case MAP:
        Column[] entry = columns(field.children());
        return new MapColumn(field, size, nulls, valid, ints(at, OFFSETS), entry);
      case STRUCT:
        return new StructColumn(field, size, nulls, valid, columns(field.children()));
      default:
        return integers(field, at, size, nulls, valid);
    }
  }

  private Column integers(Field field, int at, int size, int nulls, long[] valid) {
    switch (field.byteWidth()) {
      case Byte.BYTES:
        return new ByteColumn(field, size, nulls, valid, bytes(at));
      case Short.BYTES:
        short[] shorts = (short[]) array(at, VALUES, short.class, Short.BYTES);
        return new ShortColumn(field, size, nulls, valid, shorts);
      case Integer.BYTES:
        return new IntColumn(field, size, nulls, valid, ints(at, VALUES));
      default:
        return new LongColumn(field, size, nulls, valid, longs(at));
    }
  }

  /**
   * Has a byte to spare. Engines hand out an array itself, and not a copy, when one value fills it,
   * and the next batch would then overwrite that value.
   */
  private byte[] bytes(int at) {
    return (byte[]) reserve(at, VALUES, byte.class, length(bytes(at, VALUES) + 1));
  }

  private long bytes(int at, int buffer) {
    return shape[SHAPE * at + 2 + buffer];
  }

  private int[] ints(int at, int buffer) {
    return (int[]) array(at, buffer, int.class, Integer.BYTES);
  }

  private long[] longs(int at) {
    return (long[]) array(at, VALUES, long.class, Long.BYTES);
  }

  private Object array(int at, int buffer, Class<?> element, int width) {
    return reserve(at, buffer, element, length((bytes(at, buffer) + width - 1) / width));
  }

  private Object reserve(int at, int buffer, Class<?> element, int needed) {
    Object array = arrays[BUFFERS * at + buffer];
    if (array == null || Array.getLength(array) < needed) {
      // A buffer that has grown once varies in size, so it gets room to spare.
      int length = array == null ? needed : (int) Math.min(MAX_LENGTH, needed + needed / 4L);
      array = Array.newInstance(element, length);
      arrays[BUFFERS * at + buffer] = array;
    }
    return array;
  }

  private static int length(long elements) {
    if (elements > MAX_LENGTH) {
      throw new LimitExceededException(
          "a column of " + elements + " elements does not fit an array; lower the batch size");
    }
    return (int) elements;
  }
}
