package dev.rowsift;

/** What a field's values mean, and the {@link Column} that holds them. More may be added. */
public enum FieldType {
  // The library knows these by ordinal.

  /** Nothing but nulls, in a {@link NullColumn}. */
  NULL,
  /** In a {@link BooleanColumn}. */
  BOOLEAN,
  /** In a {@link ByteColumn}. */
  INT8,
  /** In a {@link ShortColumn}. */
  INT16,
  /** In an {@link IntColumn}. */
  INT32,
  /** In a {@link LongColumn}. */
  INT64,
  /** In a {@link ByteColumn}, to be read as unsigned. */
  UINT8,
  /** In a {@link ShortColumn}, to be read as unsigned. */
  UINT16,
  /** In an {@link IntColumn}, to be read as unsigned. */
  UINT32,
  /** In a {@link LongColumn}, to be read as unsigned. The position column has this type. */
  UINT64,
  /** The bits of half-precision numbers, in a {@link ShortColumn}. */
  FLOAT16,
  /** In a {@link FloatColumn}. */
  FLOAT32,
  /** In a {@link DoubleColumn}. */
  FLOAT64,
  /** In a {@link DecimalColumn}. */
  DECIMAL,
  /** Days since 1970, in an {@link IntColumn}. */
  DATE,
  /**
   * Since midnight: seconds or milliseconds in an {@link IntColumn}, finer units in a {@link
   * LongColumn}.
   */
  TIME,
  /** {@link Field#timeUnit}s since 1970, in a {@link LongColumn}. */
  TIMESTAMP,
  /** Valid UTF-8, in a {@link BinaryColumn}, or on request a {@link DictionaryColumn}. */
  STRING,
  /** In a {@link BinaryColumn}, or on request a {@link DictionaryColumn}. */
  BINARY,
  /** In a {@link FixedBinaryColumn}. */
  FIXED_BINARY,
  /** In a {@link ListColumn}. Its one child is named {@code element}. */
  LIST,
  /** In a {@link MapColumn}. Its children are named {@code key} and {@code value}. */
  MAP,
  /** In a {@link StructColumn}. */
  STRUCT,
  /** A number of {@link Field#timeUnit}s, in a {@link LongColumn}. Only restored types have it. */
  DURATION
}
