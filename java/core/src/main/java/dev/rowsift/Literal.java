package dev.rowsift;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/**
 * A value that a {@link Filter} compares a column with. It is immutable.
 *
 * <p>Any number suits any column of numbers, dates, times or timestamps, and compares by exact
 * value. A date is a number of days, and a time or a timestamp is a number of seconds.
 */
public final class Literal {
  // src/jni/filter.rs knows these numbers.
  private static final byte BOOLEAN = 1;
  private static final byte NUMBER = 2;
  private static final byte WIDE_NUMBER = 3;
  private static final byte FLOAT = 4;
  private static final byte BYTES = 5;
  private static final int NANO_DIGITS = 9;

  /** Its kind, then its parts. */
  final byte[] encoded;

  private Literal(ByteBuffer encoded) {
    this.encoded = encoded.array();
  }

  private static ByteBuffer start(byte kind, long first, int more) {
    return ByteBuffer.allocate(Math.addExact(1 + Long.BYTES, more)).put(kind).putLong(first);
  }

  private static Literal number(long digits, int scale) {
    return new Literal(start(NUMBER, scale, Long.BYTES).putLong(digits));
  }

  /** Returns a boolean. False is below true. */
  public static Literal of(boolean value) {
    return new Literal(start(BOOLEAN, value ? 1 : 0, 0));
  }

  /** Returns a whole number. */
  public static Literal of(long value) {
    return number(value, 0);
  }

  /** Returns a float. NaN equals NaN and is above every number, and -0.0 equals 0.0. */
  public static Literal of(double value) {
    return new Literal(start(FLOAT, Double.doubleToLongBits(value), 0));
  }

  /** Returns a decimal, whose digits may take up to 256 bytes. */
  public static Literal of(BigDecimal value) {
    if (value.unscaledValue().bitLength() < Long.SIZE) {
      return number(value.unscaledValue().longValue(), value.scale());
    }
    byte[] digits = value.unscaledValue().toByteArray();
    ByteBuffer out =
        start(WIDE_NUMBER, value.scale(), Long.BYTES + digits.length).putLong(digits.length);
    for (int i = digits.length - 1; i >= 0; i--) {
      out.put(digits[i]);
    }
    return new Literal(out);
  }

  /** Returns a copy of the bytes, for strings and binaries, which compare unsigned. */
  public static Literal of(byte[] value) {
    return new Literal(start(BYTES, value.length, value.length).put(value));
  }

  /**
   * Returns the text's UTF-8.
   *
   * @throws IllegalArgumentException if it has none, for half of a surrogate pair
   */
  public static Literal of(String value) {
    byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
    if (!new String(utf8, StandardCharsets.UTF_8).equals(value)) {
      throw new IllegalArgumentException("a literal holds half of a surrogate pair");
    }
    return of(utf8);
  }

  /** Returns the days since 1970. */
  public static Literal of(LocalDate value) {
    return of(value.toEpochDay());
  }

  /** Returns the seconds since midnight. */
  public static Literal of(LocalTime value) {
    return number(value.toNanoOfDay(), NANO_DIGITS);
  }

  /** Returns the seconds since 1970, for a timestamp that names an instant. */
  public static Literal of(Instant value) {
    BigDecimal fraction = BigDecimal.valueOf(value.getNano(), NANO_DIGITS);
    return of(BigDecimal.valueOf(value.getEpochSecond()).add(fraction).stripTrailingZeros());
  }

  /** Returns the seconds since 1970, for a timestamp with no zone. */
  public static Literal of(LocalDateTime value) {
    return of(value.toInstant(ZoneOffset.UTC));
  }
}
