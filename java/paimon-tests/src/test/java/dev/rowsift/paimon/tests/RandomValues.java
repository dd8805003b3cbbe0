package dev.rowsift.paimon.tests;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.data.variant.GenericVariant;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeChecks;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;

/** Seeded values, some columns of few of them and some of many, so that both encodings occur. */
public final class RandomValues {
  private static final long YEAR_1 = LocalDate.of(1, 1, 1).toEpochDay() * 86_400_000;
  private static final long YEAR_10000 = LocalDate.of(10_000, 1, 1).toEpochDay() * 86_400_000;
  private static final int[] NULL_PERCENTS = {0, 0, 10, 50, 100};
  private static final double[] EDGES = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY};

  private final Random random;
  private final int nullPercent;
  private final int distinct;

  private RandomValues(Random random) {
    this.random = random;
    nullPercent = NULL_PERCENTS[random.nextInt(NULL_PERCENTS.length)];
    distinct = random.nextBoolean() ? 1 + random.nextInt(20) : Integer.MAX_VALUE;
  }

  /** Column 0 holds each row's number. */
  public static List<InternalRow> rows(RowType type, int count, Random random) {
    GenericRow[] rows = new GenericRow[count];
    Arrays.setAll(rows, i -> new GenericRow(type.getFieldCount()));
    for (int column = 0; column < type.getFieldCount(); column++) {
      RandomValues values = new RandomValues(random);
      for (int i = 0; i < count; i++) {
        rows[i].setField(column, column == 0 ? (Object) i : values.any(type.getTypeAt(column)));
      }
    }
    return Arrays.asList(rows);
  }

  private Object any(DataType type) {
    if (type.isNullable() && random.nextInt(100) < nullPercent) {
      return null;
    }
    switch (type.getTypeRoot()) {
      case ARRAY:
        Object[] elements = new Object[random.nextInt(4)];
        Arrays.setAll(elements, i -> any(((ArrayType) type).getElementType()));
        return new GenericArray(elements);
      case MAP:
        return map(((MapType) type).getKeyType(), ((MapType) type).getValueType());
      case MULTISET:
        return map(((MultisetType) type).getElementType(), DataTypes.INT().notNull());
      case ROW:
        return GenericRow.of(((RowType) type).getFieldTypes().stream().map(this::any).toArray());
      case VARIANT:
        return variant(random.nextInt(distinct));
      default:
        return scalar(type, new SplittableRandom(random.nextInt(distinct)));
    }
  }

  /** A 16-bit integer with no field names. Paimon parses no JSON before 1.3. */
  private static Object variant(int number) {
    byte[] value = {4 << 2, (byte) number, (byte) (number >> 8)};
    return new GenericVariant(value, new byte[] {1, 0, 0});
  }

  private GenericMap map(DataType key, DataType value) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (int left = random.nextInt(4); left > 0; left--) {
      map.put(any(key), any(value));
    }
    return new GenericMap(map);
  }

  private static Object scalar(DataType type, SplittableRandom source) {
    switch (type.getTypeRoot()) {
      case BOOLEAN:
        return source.nextBoolean();
      case TINYINT:
        return (byte) source.nextInt();
      case SMALLINT:
        return (short) source.nextInt();
      case INTEGER:
      case DATE:
        return source.nextInt();
      case TIME_WITHOUT_TIME_ZONE:
        return source.nextInt(86_400_000);
      case BIGINT:
        return source.nextLong();
      case FLOAT:
        return (float) real(source);
      case DOUBLE:
        return real(source);
      case DECIMAL:
        return decimal((DecimalType) type, source);
      case CHAR:
      case VARCHAR:
        // Paimon does not check that a string is UTF-8.
        return BinaryString.fromBytes(bytes(source));
      case BINARY:
      case VARBINARY:
        return bytes(source);
      default:
        return timestamp(DataTypeChecks.getPrecision(type), source);
    }
  }

  private static double real(SplittableRandom source) {
    int edge = source.nextInt(100);
    return edge < EDGES.length ? EDGES[edge] : source.nextDouble(-1e6, 1e6);
  }

  private static Decimal decimal(DecimalType type, SplittableRandom source) {
    BigInteger digits =
        new BigInteger(130, new Random(source.nextLong()))
            .mod(BigInteger.TEN.pow(1 + source.nextInt(type.getPrecision())));
    BigDecimal value = new BigDecimal(digits, type.getScale());
    return Decimal.fromBigDecimal(
        source.nextBoolean() ? value : value.negate(), type.getPrecision(), type.getScale());
  }

  private static byte[] bytes(SplittableRandom source) {
    byte[] bytes = new byte[source.nextInt(30)];
    new Random(source.nextLong()).nextBytes(bytes);
    return bytes;
  }

  private static Timestamp timestamp(int precision, SplittableRandom source) {
    int nanos = precision > 6 ? source.nextInt(1_000_000) : source.nextInt(1000) * 1000;
    return Timestamp.fromEpochMillis(
        source.nextLong(YEAR_1, YEAR_10000), precision > 3 ? nanos : 0);
  }
}
