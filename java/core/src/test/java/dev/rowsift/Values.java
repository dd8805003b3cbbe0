package dev.rowsift;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Turns rows into text, through the accessors that a caller would use. */
final class Values {
  private Values() {}

  /** Row {@code n} of the files that have an id, a name, a score and tags. */
  static String expectedRow(long n) {
    String score = n % 10 == 0 ? "null" : Double.toString(n / 2.0);
    return n + "|row-" + n + "|" + score + "|" + list(0, (int) (n % 4), Integer::toString);
  }

  static List<String> expectedRows(LongStream positions) {
    return positions.mapToObj(Values::expectedRow).collect(Collectors.toList());
  }

  /** Reads to the end, and closes the reader. */
  static List<String> drain(ParquetReader opened) throws IOException {
    List<String> rows = new ArrayList<>();
    try (ParquetReader reader = opened) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        rows.addAll(rows(batch, reader.schema().size()));
        batch.close();
      }
    }
    return rows;
  }

  static List<String> rows(Batch batch, int columns) {
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < batch.rows(); row++) {
      List<String> cells = new ArrayList<>();
      for (int column = 0; column < columns; column++) {
        cells.add(text(batch.column(column), row));
      }
      rows.add(String.join("|", cells));
    }
    return rows;
  }

  static String text(Column column, int at) {
    if (column.isNull(at)) {
      return "null";
    }
    switch (column.field().type()) {
      case LIST:
        ListColumn list = (ListColumn) column;
        return list(list.start(at), list.end(at), i -> text(list.elements(), i));
      case MAP:
        MapColumn map = (MapColumn) column;
        return list(
            map.start(at), map.end(at), i -> text(map.keys(), i) + "=" + text(map.values(), i));
      case STRUCT:
        StructColumn struct = (StructColumn) column;
        return list(0, column.field().children().size(), i -> text(struct.child(i), at));
      default:
        return String.valueOf(scalar(column, at));
    }
  }

  private static Object scalar(Column column, int at) {
    if (column instanceof DictionaryColumn) {
      DictionaryColumn coded = (DictionaryColumn) column;
      return column.field().type() == FieldType.STRING ? coded.getString(at) : hex(coded.get(at));
    }
    switch (column.field().type()) {
      case BOOLEAN:
        return ((BooleanColumn) column).get(at);
      case INT8:
        return ((ByteColumn) column).get(at);
      case UINT8:
        return Byte.toUnsignedInt(((ByteColumn) column).get(at));
      case INT16:
      case FLOAT16:
        return ((ShortColumn) column).get(at);
      case UINT16:
        return Short.toUnsignedInt(((ShortColumn) column).get(at));
      case UINT32:
        return Integer.toUnsignedString(((IntColumn) column).get(at));
      case UINT64:
        return Long.toUnsignedString(((LongColumn) column).get(at));
      case FLOAT32:
        return ((FloatColumn) column).get(at);
      case FLOAT64:
        return ((DoubleColumn) column).get(at);
      case DECIMAL:
        return ((DecimalColumn) column).get(at).toPlainString();
      case STRING:
        return ((BinaryColumn) column).getString(at);
      case BINARY:
        return hex(((BinaryColumn) column).get(at));
      case FIXED_BINARY:
        return hex(((FixedBinaryColumn) column).get(at));
      default:
        return column instanceof IntColumn
            ? ((IntColumn) column).get(at)
            : ((LongColumn) column).get(at);
    }
  }

  private static String list(int start, int end, IntFunction<String> part) {
    return IntStream.range(start, end).mapToObj(part).collect(Collectors.joining(", ", "[", "]"));
  }

  private static String hex(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte one : bytes) {
      text.append(Character.forDigit(one >> 4 & 15, 16)).append(Character.forDigit(one & 15, 16));
    }
    return text.toString();
  }
}
