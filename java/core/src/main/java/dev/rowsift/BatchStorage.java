package dev.rowsift;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/**
 * The reusable arrays of one batch, and the columns over them.
 *
 * <p>Fields are numbered parents first. The library gives the shape of each as seven longs: its
 * values, its nulls, and the bytes of its five buffers. Those are validity, offsets or codes,
 * values, and the offsets and bytes of a dictionary that it has not given before. It then copies
 * buffer {@code b} of field {@code f} into {@code arrays[5 * f + b]}, and trusts that array to be
 * of the type that {@link #column} chooses.
 */
final class BatchStorage {
  private static final int BUFFERS = 5;
  private static final int SHAPE = 2 + BUFFERS;
  private static final int VALIDITY = 0;
  private static final int OFFSETS = 1;
  private static final int VALUES = 2;
  private static final int ENTRY_OFFSETS = 3;
  private static final int ENTRIES = 4;
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  /** Arrays of this many bytes in all are always kept. */
  private static final long ALWAYS_KEPT = 1 << 20;

  final long[] shape;
  final Object[] arrays;
  private BinaryColumn[] dictionaries;
  private int nextField;
  private long heldBytes;
  private long largestBatchBytes;

  BatchStorage(List<Field> fields) {
    int count = count(fields);
    shape = new long[SHAPE * count];
    arrays = new Object[BUFFERS * count];
  }

  static int count(List<Field> fields) {
    int count = fields.size();
    for (Field field : fields) {
      count += count(field.children());
    }
    return count;
  }

  /**
   * Makes room for {@link #shape}, and returns columns that the library has yet to fill.
   *
   * @param known the latest dictionary of each field, which a new one replaces
   */
  Column[] prepare(List<Field> fields, BinaryColumn[] known) {
    dropArraysIfOversized();
    nextField = 0;
    dictionaries = known;
    Column[] columns = columns(fields);
    // A batch that is kept must not keep later dictionaries.
    dictionaries = null;
    return columns;
  }

  /** Columns that each have a long value in another batch would add up to many batches. */
  private void dropArraysIfOversized() {
    long batchBytes = 0;
    for (int at = 0; SHAPE * at < shape.length; at++) {
      batchBytes += bytes(at, VALIDITY) + bytes(at, OFFSETS) + bytes(at, VALUES);
    }
    largestBatchBytes = Math.max(largestBatchBytes, batchBytes);
    if (heldBytes > ALWAYS_KEPT + 4 * largestBatchBytes) {
      Arrays.fill(arrays, null);
      heldBytes = 0;
    }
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
        return field.coded
            ? coded(field, at, size, nulls, valid)
            : new BinaryColumn(field, size, nulls, valid, ints(at, OFFSETS), bytes(at));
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

  /**
   * A plain page gives one offset more than there are values, and a dictionary a code each or none.
   */
  private Column coded(Field field, int at, int size, int nulls, long[] valid) {
    long numbers = bytes(at, OFFSETS) / Integer.BYTES;
    if (numbers > size) {
      BinaryColumn own = new BinaryColumn(field, size, 0, null, ints(at, OFFSETS), bytes(at));
      return new DictionaryColumn(field, size, nulls, valid, null, own, false);
    }
    if (bytes(at, ENTRY_OFFSETS) > 0) {
      // These arrays are always new. As in bytes(), there is a byte to spare.
      int[] offsets = new int[length(bytes(at, ENTRY_OFFSETS) / Integer.BYTES)];
      byte[] entries = new byte[length(bytes(at, ENTRIES) + 1)];
      arrays[BUFFERS * at + ENTRY_OFFSETS] = offsets;
      arrays[BUFFERS * at + ENTRIES] = entries;
      dictionaries[at] = new BinaryColumn(field, offsets.length - 1, 0, null, offsets, entries);
    }
    int[] codes = numbers == 0 ? null : ints(at, OFFSETS);
    return new DictionaryColumn(field, size, nulls, valid, codes, dictionaries[at], true);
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
    return (byte[]) reserve(at, VALUES, byte.class, Byte.BYTES, length(bytes(at, VALUES) + 1));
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
    return reserve(at, buffer, element, width, length((bytes(at, buffer) + width - 1) / width));
  }

  private Object reserve(int at, int buffer, Class<?> element, int width, int needed) {
    Object array = arrays[BUFFERS * at + buffer];
    if (array == null || Array.getLength(array) < needed) {
      // A buffer that has grown once varies in size, so it gets room to spare.
      int length = array == null ? needed : (int) Math.min(MAX_LENGTH, needed + needed / 4L);
      heldBytes += (long) width * (length - (array == null ? 0 : Array.getLength(array)));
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
