package dev.rowsift.paimon;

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

/**
 * A column that the file lacks. It passes for any scalar vector, since some consumers cast a vector
 * or fetch a primitive before they ask whether it is null.
 */
enum MissingVector
    implements
        BooleanColumnVector, ByteColumnVector, ShortColumnVector, IntColumnVector, LongColumnVector,
        FloatColumnVector, DoubleColumnVector, BytesColumnVector, DecimalColumnVector,
        TimestampColumnVector {
  INSTANCE;

  @Override
  public boolean isNullAt(int i) {
    return true;
  }

  @Override
  public boolean getBoolean(int i) {
    return false;
  }

  @Override
  public byte getByte(int i) {
    return 0;
  }

  @Override
  public short getShort(int i) {
    return 0;
  }

  @Override
  public int getInt(int i) {
    return 0;
  }

  @Override
  public long getLong(int i) {
    return 0;
  }

  @Override
  public float getFloat(int i) {
    return 0;
  }

  @Override
  public double getDouble(int i) {
    return 0;
  }

  @Override
  public Bytes getBytes(int i) {
    return new Bytes(new byte[0], 0, 0);
  }

  @Override
  public Decimal getDecimal(int i, int precision, int scale) {
    return Decimal.zero(precision, scale);
  }

  @Override
  public Timestamp getTimestamp(int i, int precision) {
    return Timestamp.fromEpochMillis(0);
  }
}
