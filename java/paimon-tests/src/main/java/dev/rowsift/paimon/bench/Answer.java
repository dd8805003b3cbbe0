package dev.rowsift.paimon.bench;

import java.io.IOException;
import java.util.Arrays;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.memory.MemorySegment;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.TimestampType;

/** What a query returned: its rows, and a checksum of every value that ignores their order. */
final class Answer {
  private final DataType[] types;
  private final DataTypeRoot[] roots;
  private long rows;
  private long checksum;

  Answer(RowType type) {
    types = type.getFieldTypes().toArray(new DataType[0]);
    roots = Arrays.stream(types).map(DataType::getTypeRoot).toArray(DataTypeRoot[]::new);
  }

  void addAll(RecordReader<InternalRow> reader) throws IOException {
    for (RecordReader.RecordIterator<InternalRow> batch = reader.readBatch();
        batch != null;
        batch = reader.readBatch()) {
      for (InternalRow row = batch.next(); row != null; row = batch.next()) {
        add(row);
      }
      batch.releaseBatch();
    }
  }

  void add(InternalRow row) {
    long hash = 0;
    for (int i = 0; i < roots.length; i++) {
      hash = 31 * hash + (row.isNullAt(i) ? -1 : hash(row, i));
    }
    rows++;
    checksum += hash * (hash >>> 32 | 1);
  }

  private long hash(InternalRow row, int i) {
    switch (roots[i]) {
      case BOOLEAN:
        return row.getBoolean(i) ? 1 : 0;
      case INTEGER:
        return row.getInt(i);
      case BIGINT:
        return row.getLong(i);
      case DOUBLE:
        return Double.doubleToRawLongBits(row.getDouble(i));
      case DECIMAL:
        DecimalType decimal = (DecimalType) types[i];
        return row.getDecimal(i, decimal.getPrecision(), decimal.getScale()).toUnscaledLong();
      case TIMESTAMP_WITHOUT_TIME_ZONE:
        return row.getTimestamp(i, ((TimestampType) types[i]).getPrecision()).toMicros();
      case VARCHAR:
        return hash(row.getString(i));
      case ARRAY:
        return hash(row.getArray(i));
      default:
        throw new IllegalArgumentException("no sample table has a " + types[i]);
    }
  }

  /** Takes in every byte, eight at a time, so that little of a query's time is the checksum's. */
  private static long hash(BinaryString text) {
    MemorySegment segment = text.getSegments()[0];
    int start = text.getOffset();
    int end = start + text.getSizeInBytes();
    long hash = end - start;
    if (end - start < Long.BYTES) {
      for (int at = start; at < end; at++) {
        hash = hash << Byte.SIZE ^ segment.get(at);
      }
      return hash;
    }
    for (int at = start; at < end - Long.BYTES; at += Long.BYTES) {
      hash = 31 * hash + segment.getLong(at);
    }
    return 31 * hash + segment.getLong(end - Long.BYTES);
  }

  private static long hash(InternalArray ints) {
    long hash = 1;
    for (int i = 0; i < ints.size(); i++) {
      hash = 31 * hash + (ints.isNullAt(i) ? -1 : ints.getInt(i));
    }
    return hash;
  }

  @Override
  public String toString() {
    return rows + " rows, checksum " + Long.toHexString(checksum);
  }
}
