package dev.rowsift;

import static dev.rowsift.Failures.assertFails;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FilterTest {
  private static void assertSelects(LongPredicate model, Filter filter) throws IOException {
    try (ParquetFile file = ParquetFile.open(Inputs.rows());
        Selection deleted = Selection.fromRanges(40, 49)) {
      ParquetOptions options = new ParquetOptions();
      try (Selection exact = file.select(filter, null, deleted, options, Precision.EXACT);
          Selection pages = file.select(filter, null, deleted, options, Precision.PAGES);
          Selection missed = exact.andNot(pages)) {
        LongStream expected =
            LongStream.range(0, Inputs.ROWS).filter(n -> n / 10 != 4).filter(model);
        assertEquals(
            Values.expectedRows(expected), Values.drain(file.reader(exact, null, options)));
        assertTrue(missed.isEmpty());
      }
    }
  }

  @Test
  void eachOperatorAndKindOfLiteral() throws IOException {
    Filter named = Filter.test("name", Op.STARTS_WITH, Literal.of("row-4"));
    Filter low = Filter.test("score", Op.LT, Literal.of(new BigDecimal("200.5")));
    assertSelects(n -> ("" + n).startsWith("4") && n < 401 && n % 10 != 0, named.and(low));
    assertSelects(n -> n > 400 && n % 10 != 0, low.not());
    assertSelects(
        n -> n % 10 == 0 || n == 7,
        Filter.test("score", Op.IS_NULL).or(Filter.test("id", Op.EQ, Literal.of(7.0))));
    assertSelects(n -> n <= 50, Filter.test("id", Op.LE, Literal.of(50)));
    assertSelects(n -> n > 99_990, Filter.test("id", Op.GT, Literal.of(99_990)));
    assertSelects(n -> n != 3, Filter.test("id", Op.NE, Literal.of(3)));
    assertSelects(
        n -> n >= 99_999, Filter.test("id", Op.GE, Literal.of(Instant.ofEpochSecond(99_998, 1))));
    BigDecimal wide = new BigDecimal("2.0000000000000000000000000000001");
    assertSelects(n -> n < 3, Filter.test("id", Op.LT, Literal.of(wide)));
  }

  @Test
  void longChainsAndListsWork() throws IOException {
    Filter chain = Filter.test("id", Op.EQ, Literal.of(0));
    for (long n = 1; n < 10_000; n++) {
      chain = chain.or(Filter.test("id", Op.EQ, Literal.of(9 * n)));
    }
    assertSelects(n -> n % 9 == 0 && n < 90_000, chain);
    List<Literal> names =
        LongStream.range(0, 100_000)
            .mapToObj(n -> Literal.of("row-" + 11 * n))
            .collect(Collectors.toList());
    assertSelects(n -> n % 11 == 0, Filter.test(singletonList("name"), Op.IN, names));
  }

  @Test
  void aFilterThatDoublesItselfIsRefused() {
    assertFails(
        LimitExceededException.class,
        "2000000",
        () -> {
          Filter filter = Filter.test("id", Op.IS_NULL);
          for (int i = 0; i < Long.SIZE; i++) {
            filter = filter.and(filter);
          }
        });
  }

  @Test
  void whatDoesNotSuitTheFileIsNamed() {
    for (String column : new String[] {"nowhere", "name", "tags"}) {
      assertFails(
          IllegalArgumentException.class,
          column,
          () -> assertSelects(n -> false, Filter.test(column, Op.EQ, Literal.of(1))));
    }
    assertThrows(
        IllegalArgumentException.class, () -> assertSelects(n -> false, Filter.test("id", Op.EQ)));
    assertFails(
        IllegalArgumentException.class,
        "surrogate",
        () -> Literal.of(String.valueOf(Character.MIN_SURROGATE)));
  }

  @Test
  void aSourcesOwnExceptionIsTheCause() throws IOException {
    ArraySource source = new ArraySource(Inputs.rows());
    try (ParquetFile file = ParquetFile.open(source)) {
      IOException failure = new IOException("the store is away");
      source.failWith(failure);
      Filter filter = Filter.test("id", Op.EQ, Literal.of(5));
      assertSame(
          failure,
          assertThrows(
                  IOException.class,
                  () -> file.select(filter, null, null, new ParquetOptions(), Precision.EXACT))
              .getCause());
    }
  }
}
