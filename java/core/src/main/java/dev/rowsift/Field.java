package dev.rowsift;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;

/** A column of a Parquet file, or a part of a nested one. It is immutable. */
public final class Field {
  private static final FieldType[] TYPES = FieldType.values();
  private static final PhysicalType[] PHYSICAL_TYPES = PhysicalType.values();
  private static final TimeUnit[] UNITS = {
    null, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS, TimeUnit.SECONDS
  };

  /** Whether its columns are {@link DictionaryColumn}s. */
  final boolean coded;

  private final String name;
  private final FieldType type;
  private final PhysicalType physicalType;
  private final TimeUnit timeUnit;
  private final boolean nullable;
  private final String timeZone;
  private final String extension;
  private final int listSize;
  private final int precision;
  private final int scale;
  private final int byteWidth;
  private final OptionalInt id;
  private final FieldList children;

  /** Reads what src/jni/schema.rs writes. */
  Field(ByteBuffer in) {
    name = text(in);
    timeZone = text(in);
    extension = text(in);
    type = TYPES[in.get()];
    int physical = in.get();
    physicalType = physical == 0 ? null : PHYSICAL_TYPES[physical - 1];
    timeUnit = UNITS[in.get()];
    nullable = in.get() != 0;
    coded = in.get() != 0;
    precision = Byte.toUnsignedInt(in.get());
    scale = Byte.toUnsignedInt(in.get());
    id = in.get() != 0 ? OptionalInt.of(in.getInt()) : OptionalInt.empty();
    byteWidth = in.getInt();
    listSize = in.getInt();
    children = FieldList.decode(in);
  }

  private static String text(ByteBuffer in) {
    int length = in.getInt();
    if (length == 0) {
      return "";
    }
    byte[] utf8 = new byte[length];
    in.get(utf8);
    return new String(utf8, StandardCharsets.UTF_8);
  }

  int indexOfChild(String name) {
    return children.indexOfName(name);
  }

  /** Returns the name. */
  public String name() {
    return name;
  }

  /** Returns the field id, if the writer gave one. */
  public OptionalInt id() {
    return id;
  }

  /** Returns what the values mean. */
  public FieldType type() {
    return type;
  }

  /** Returns how the values are stored. Nested fields and the position column store none. */
  public Optional<PhysicalType> physicalType() {
    return Optional.ofNullable(physicalType);
  }

  /** Says whether a value may be null. */
  public boolean isNullable() {
    return nullable;
  }

  /** Returns the digits of a DECIMAL, and otherwise 0. */
  public int precision() {
    return precision;
  }

  /** Returns the digits after the point of a DECIMAL, and otherwise 0. */
  public int scale() {
    return scale;
  }

  /** Returns the unit of a TIME, a TIMESTAMP or a DURATION. */
  public Optional<TimeUnit> timeUnit() {
    return Optional.ofNullable(timeUnit);
  }

  /** Says whether this is a TIMESTAMP that names an instant, rather than a local time. */
  public boolean isUtc() {
    return !timeZone.isEmpty();
  }

  /** Returns the zone of a TIMESTAMP that names an instant: UTC, unless types are restored. */
  public Optional<String> timeZone() {
    return timeZone.isEmpty() ? Optional.empty() : Optional.of(timeZone);
  }

  /** Returns the name of a restored Arrow extension type, such as {@code arrow.uuid}. */
  public Optional<String> extension() {
    return extension.isEmpty() ? Optional.empty() : Optional.of(extension);
  }

  /**
   * Returns the size of a restored LIST whose lists all have one. A null list has that many blanks.
   */
  public OptionalInt listSize() {
    return listSize < 0 ? OptionalInt.empty() : OptionalInt.of(listSize);
  }

  /** Returns the bytes of each value in a batch, or 0 if they are bits, vary or are nested. */
  public int byteWidth() {
    return byteWidth;
  }

  /** Returns the element of a LIST, the key and value of a MAP, or the fields of a STRUCT. */
  public List<Field> children() {
    return children;
  }

  @Override
  public String toString() {
    return name + ": " + type + parameters() + (nullable ? "" : " NOT NULL");
  }

  private String parameters() {
    if (type == FieldType.DECIMAL) {
      return "(" + precision + ", " + scale + ")";
    }
    if (type == FieldType.FIXED_BINARY) {
      return "(" + byteWidth + ")";
    }
    if (timeUnit != null) {
      return "(" + timeUnit + (isUtc() ? ", " + timeZone + ")" : ")");
    }
    return children.isEmpty() ? "" : children.toString();
  }
}
