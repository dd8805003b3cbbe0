package dev.rowsift.paimon;

import dev.rowsift.BinaryColumn;
import dev.rowsift.BooleanColumn;
import dev.rowsift.ByteColumn;
import dev.rowsift.Column;
import dev.rowsift.DecimalColumn;
import dev.rowsift.DictionaryColumn;
import dev.rowsift.DoubleColumn;
import dev.rowsift.Field;
import dev.rowsift.FieldType;
import dev.rowsift.FixedBinaryColumn;
import dev.rowsift.FloatColumn;
import dev.rowsift.IntColumn;
import dev.rowsift.LongColumn;
import dev.rowsift.PhysicalType;
import dev.rowsift.ShortColumn;
import dev.rowsift.paimon.Projection.Binding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.data.columnar.BooleanColumnVector;
import org.apache.paimon.data.columnar.ByteColumnVector;
import org.apache.paimon.data.columnar.BytesColumnVector;
import org.apache.paimon.data.columnar.DecimalColumnVector;
import org.apache.paimon.data.columnar.DoubleColumnVector;
import org.apache.paimon.data.columnar.FloatColumnVector;
import org.apache.paimon.data.columnar.IntColumnVector;
import org.apache.paimon.data.columnar.LongColumnVector;
import org.apache.paimon.data.columnar.ShortColumnVector;
import org.apache.paimon.data.columnar.TimestampColumnVector;
import org.apache.paimon.memory.MemorySegment;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DecimalType;

/** The vectors of Paimon's scalar types, and the stored types that each can be read from. */
final class ScalarVectors {
  private ScalarVectors() {}

  /** Returns null unless the field holds values of this type. */
  static Binding bind(DataType type, Field field) {
    FieldType stored = field.type();
    switch (type.getTypeRoot()) {
      case BOOLEAN:
        return stored == FieldType.BOOLEAN ? Booleans::new : null;
      case TINYINT:
        return stored == FieldType.INT8 ? Int8s::new : null;
      case SMALLINT:
        return stored == FieldType.INT16 ? Shorts::new : null;
      case INTEGER:
        return stored == FieldType.INT32 ? Ints::new : null;
      case DATE:
        return stored == FieldType.DATE ? Ints::new : null;
      case TIME_WITHOUT_TIME_ZONE:
        return stored == FieldType.TIME && field.byteWidth() == Integer.BYTES ? Ints::new : null;
      case BIGINT:
        return stored == FieldType.INT64 ? Longs::new : null;
      case FLOAT:
        return stored == FieldType.FLOAT32 ? Floats::new : null;
      case DOUBLE:
        return stored == FieldType.FLOAT64 ? Doubles::new : null;
      case CHAR:
      case VARCHAR:
      case BINARY:
      case VARBINARY:
      case BLOB:
        return stored == FieldType.STRING || stored == FieldType.BINARY ? Binaries::new : null;
      case DECIMAL:
        return bindDecimal((DecimalType) type, field);
      case TIMESTAMP_WITHOUT_TIME_ZONE:
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
        return bindTimestamp(DataTypeChecks.getPrecision(type), field);
      default:
        return null;
    }
  }

  private static Binding bindDecimal(DecimalType type, Field field) {
    if (field.type() != FieldType.DECIMAL
        || field.precision() != type.getPrecision()
        || field.scale() != type.getScale()) {
      return null;
    }
    return field.byteWidth() == Long.BYTES ? CompactDecimals::new : WideDecimals::new;
  }

  private static Binding bindTimestamp(int precision, Field field) {
    if (field.physicalType().orElse(null) == PhysicalType.INT96) {
      // Paimon rounds down to the unit that it would store this precision in.
      int unit = precision > 6 ? 1 : precision > 3 ? 1000 : 1_000_000;
      return unit == 1 || PaimonVersion.ROUNDS_INT96
          ? column -> new Int96Timestamps(column, unit)
          : null;
    }
    TimeUnit unit = precision > 3 ? TimeUnit.MICROSECONDS : TimeUnit.MILLISECONDS;
    if (precision > 6
        || field.type() != FieldType.TIMESTAMP
        || field.timeUnit().orElse(null) != unit) {
      return null;
    }
    return precision > 3 ? MicroTimestamps::new : MilliTimestamps::new;
  }

  private static final class Booleans extends DecodedVector implements BooleanColumnVector {
    private final long[] bits;

    Booleans(Column column) {
      super(column);
      bits = ((BooleanColumn) column).bits();
    }

    @Override
    public boolean getBoolean(int i) {
      return (bits[i >>> 6] >>> i & 1) != 0;
    }
  }

  private static final class Int8s extends DecodedVector implements ByteColumnVector {
    private final byte[] values;

    Int8s(Column column) {
      super(column);
      values = ((ByteColumn) column).values();
    }

    @Override
    public byte getByte(int i) {
      return values[i];
    }
  }

  private static final class Shorts extends DecodedVector implements ShortColumnVector {
    private final short[] values;

    Shorts(Column column) {
      super(column);
      values = ((ShortColumn) column).values();
    }

    @Override
    public short getShort(int i) {
      return values[i];
    }
  }

  private static final class Ints extends DecodedVector implements IntColumnVector {
    private final int[] values;

    Ints(Column column) {
      super(column);
      values = ((IntColumn) column).values();
    }

    @Override
    public int getInt(int i) {
      return values[i];
    }
  }

  private static final class Longs extends DecodedVector implements LongColumnVector {
    private final long[] values;

    Longs(Column column) {
      super(column);
      values = ((LongColumn) column).values();
    }

    @Override
    public long getLong(int i) {
      return values[i];
    }
  }

  private static final class Floats extends DecodedVector implements FloatColumnVector {
    private final float[] values;

    Floats(Column column) {
      super(column);
      values = ((FloatColumn) column).values();
    }

    @Override
    public float getFloat(int i) {
      return values[i];
    }
  }

  private static final class Doubles extends DecodedVector implements DoubleColumnVector {
    private final double[] values;

    Doubles(Column column) {
      super(column);
      values = ((DoubleColumn) column).values();
    }

    @Override
    public double getDouble(int i) {
      return values[i];
    }
  }

  /**
   * Known to {@link DecodedBatch}. A value that is stored by a dictionary points into arrays that
   * are never filled again, so it outlives its batch as it does with Paimon's reader.
   */
  static final class Binaries extends DecodedVector implements BytesColumnVector {
    private final int[] codes;
    private final int lastEntry;
    private final int[] offsets;
    private final byte[] data;
    private final MemorySegment[] segments;

    Binaries(Column column) {
      super(column);
      BinaryColumn entries = ((DictionaryColumn) column).dictionary();
      codes = ((DictionaryColumn) column).codes();
      lastEntry = entries.size() - 1;
      offsets = entries.offsets();
      data = entries.data();
      segments = new MemorySegment[] {MemorySegment.wrap(data)};
    }

    @Override
    public Bytes getBytes(int row) {
      int i = entry(row);
      int end = end(i);
      int start = Math.min(offsets[i], end);
      return new Bytes(data, start, end - start);
    }

    /** Makes one object, where Paimon makes four from {@link #getBytes}. */
    BinaryString getString(int row) {
      int i = entry(row);
      int end = end(i);
      int start = Math.min(offsets[i], end);
      return BinaryString.fromAddress(segments, start, end - start);
    }

    /** A stale row sees a later batch's codes, which may be for a larger dictionary. */
    private int entry(int row) {
      return codes == null ? row : Math.min(codes[row], lastEntry);
    }

    /** Paimon reads strings without bounds checks, and a stale row sees a later batch's offsets. */
    private int end(int i) {
      return Math.min(offsets[i + 1], data.length);
    }
  }

  private static final class CompactDecimals extends DecodedVector implements DecimalColumnVector {
    private final long[] unscaled;

    CompactDecimals(Column column) {
      super(column);
      unscaled = ((DecimalColumn) column).values();
    }

    @Override
    public Decimal getDecimal(int i, int precision, int scale) {
      return Decimal.fromUnscaledLong(unscaled[i], precision, scale);
    }
  }

  private static final class WideDecimals extends DecodedVector implements DecimalColumnVector {
    private final DecimalColumn decimals;

    WideDecimals(Column column) {
      super(column);
      decimals = (DecimalColumn) column;
    }

    @Override
    public Decimal getDecimal(int i, int precision, int scale) {
      return Decimal.fromBigDecimal(decimals.get(i), precision, scale);
    }
  }

  private static final class MilliTimestamps extends DecodedVector
      implements TimestampColumnVector {
    private final long[] millis;

    MilliTimestamps(Column column) {
      super(column);
      millis = ((LongColumn) column).values();
    }

    @Override
    public Timestamp getTimestamp(int i, int precision) {
      return Timestamp.fromEpochMillis(millis[i]);
    }
  }

  private static final class MicroTimestamps extends DecodedVector
      implements TimestampColumnVector {
    private final long[] micros;

    MicroTimestamps(Column column) {
      super(column);
      micros = ((LongColumn) column).values();
    }

    @Override
    public Timestamp getTimestamp(int i, int precision) {
      return Timestamp.fromMicros(micros[i]);
    }
  }

  /** INT96 as it is stored, since no long holds the years 1 to 9999 in nanoseconds. */
  private static final class Int96Timestamps extends DecodedVector
      implements TimestampColumnVector {
    private static final int WIDTH = 12;
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final ByteBuffer data;

    /** In nanoseconds. */
    private final int unit;

    Int96Timestamps(Column column, int unit) {
      super(column);
      this.unit = unit;
      data = ByteBuffer.wrap(((FixedBinaryColumn) column).data()).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public Timestamp getTimestamp(int i, int precision) {
      // Before 1970, Paimon writes negative nanoseconds of the following day.
      long nanos = data.getLong(i * WIDTH);
      long day = data.getInt(i * WIDTH + Long.BYTES) - JULIAN_DAY_OF_1970;
      int rest = (int) Math.floorMod(nanos, NANOS_PER_MILLI);
      return Timestamp.fromEpochMillis(
          day * MILLIS_PER_DAY + Math.floorDiv(nanos, NANOS_PER_MILLI),
          unit == 1 ? rest : rest - rest % unit);
    }
  }
}
