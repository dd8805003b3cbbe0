package dev.rowsift;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/**
 * A predicate that {@link ParquetFile#select} turns into a selection. It is immutable, holds no
 * native memory, and may be shared by any number of threads.
 *
 * <p>It follows SQL: a test of a null is unknown, and so is its negation. Making one throws {@link
 * LimitExceededException} past 2,000,000 tests, literals and operators, or 256 MiB.
 */
public final class Filter {
  // src/jni/filter.rs knows these numbers.
  private static final byte NOT = 100;
  private static final byte AND = 101;
  private static final byte OR = 102;
  private static final long MOST_PARTS = 2_000_000;
  private static final long MOST_BYTES = 256 << 20;

  /** What follows its operands when it is encoded. */
  private final byte[] own;

  private final Filter[] operands;

  /** An operand counts each time that it is used. */
  private final long parts;

  private final long bytes;

  private Filter(byte[] own, long ownParts, Filter... operands) {
    this.own = own;
    this.operands = operands;
    parts = ownParts + Arrays.stream(operands).mapToLong(operand -> operand.parts).sum();
    bytes = own.length + Arrays.stream(operands).mapToLong(operand -> operand.bytes).sum();
    checkSize(parts, bytes);
  }

  private static void checkSize(long parts, long bytes) {
    if (parts > MOST_PARTS) {
      throw new LimitExceededException(
          "a filter of "
              + parts
              + " tests, literals and operators is past the limit of "
              + MOST_PARTS);
    }
    if (bytes > MOST_BYTES) {
      throw new LimitExceededException(
          "a filter of " + bytes + " bytes is past the limit of " + MOST_BYTES);
    }
  }

  /** Returns a test of a top-level column. */
  public static Filter test(String column, Op op, Literal... literals) {
    return test(Collections.singletonList(column), op, Arrays.asList(literals));
  }

  /**
   * Returns a test of the column that these names lead to, through structs only. Whether the
   * literals suit the operator and the column is seen when a file is selected from.
   */
  public static Filter test(List<String> path, Op op, Collection<Literal> literals) {
    byte[][] names =
        path.stream().map(name -> name.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
    Literal[] values = literals.toArray(new Literal[0]);
    long parts = (long) names.length + values.length;
    long bytes =
        1
            + 2 * Long.BYTES
            + Arrays.stream(names).mapToLong(name -> Long.BYTES + (long) name.length).sum()
            + Arrays.stream(values).mapToLong(value -> value.encoded.length).sum();
    checkSize(parts, bytes);
    ByteBuffer out =
        ByteBuffer.allocate((int) bytes).put((byte) (op.ordinal() + 1)).putLong(names.length);
    for (byte[] name : names) {
      out.putLong(name.length).put(name);
    }
    out.putLong(values.length);
    for (Literal value : values) {
      out.put(value.encoded);
    }
    return new Filter(out.array(), parts);
  }

  /**
   * Returns a filter that is true where both are. {@code other} is tested only for the rows left.
   */
  public Filter and(Filter other) {
    return new Filter(new byte[] {AND}, 1, this, other);
  }

  /**
   * Returns a filter that is true where either is. {@code other} is tested only for the rows left.
   */
  public Filter or(Filter other) {
    return new Filter(new byte[] {OR}, 1, this, other);
  }

  /** Returns a filter that is true where this is false, and unknown where this is unknown. */
  public Filter not() {
    return new Filter(new byte[] {NOT}, 1, this);
  }

  /** Each operator after its operands. It is written from the end, with no recursion. */
  byte[] encode() {
    byte[] out = new byte[(int) bytes];
    int end = out.length;
    Deque<Filter> open = new ArrayDeque<>(Collections.singleton(this));
    while (!open.isEmpty()) {
      Filter next = open.removeLast();
      end -= next.own.length;
      System.arraycopy(next.own, 0, out, end, next.own.length);
      Collections.addAll(open, next.operands);
    }
    return out;
  }
}
