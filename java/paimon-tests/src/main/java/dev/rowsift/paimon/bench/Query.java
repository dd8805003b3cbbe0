package dev.rowsift.paimon.bench;

import dev.rowsift.paimon.fixtures.SampleRows;
import dev.rowsift.paimon.fixtures.SampleTables;
import dev.rowsift.paimon.fixtures.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.globalindex.IndexedSplit;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.TableRead;
import org.apache.paimon.types.RowType;

/** A query of one of the {@link SampleTables}, and the rows that it must return. */
final class Query {
  static final int SMALL_FILES = 1000;
  private static final long CUSTOMERS_IN_A_PERCENT = 10_000;

  final String name;
  final String table;

  /** Null for a full scan. */
  private final Function<PredicateBuilder, Predicate> filter;

  /** The row with each number below {@link #candidates}, or null if the query leaves it out. */
  private final IntFunction<InternalRow> model;

  private final int candidates;

  /** Whether the splits go through Java serialization, as an engine sends them. */
  private boolean shipped;

  private Query(
      String name,
      String table,
      Function<PredicateBuilder, Predicate> filter,
      int candidates,
      IntFunction<InternalRow> model) {
    this.name = name;
    this.table = table;
    this.filter = filter;
    this.candidates = candidates;
    this.model = model;
  }

  /** The queries whose geometric mean is the headline. */
  static List<Query> ten(int rows) {
    int cut = rows / 10 * 9;
    return Arrays.asList(
        nineOfTen("9 of every 10", rows),
        narrow("1 of every 10", rows, p -> p.equal(1, 0), i -> SampleRows.flag(i) == 0),
        narrow("first 90%", rows, p -> p.lessThan(0, cut), i -> i < cut),
        narrow("one row", rows, p -> p.equal(0, rows / 7), i -> i == rows / 7),
        random("50", rows),
        random("10", rows),
        random("1", rows),
        random("0.01", rows),
        new Query("wide, full scan", "wide", null, rows, i -> SampleRows.wide(i, 0)),
        new Query(
            "updated, full scan",
            "updated",
            null,
            rows,
            i -> SampleRows.wide(i, SampleTables.rewritten(i / 20) == i ? 1 : 0)));
  }

  /** The ten, then those with other costs: sending splits, opening files and long strings. */
  static List<Query> all(int rows) {
    List<Query> queries = new ArrayList<>(ten(rows));
    Query sent = nineOfTen("9 of every 10, splits serialized", rows);
    sent.shipped = true;
    queries.add(sent);
    long id = rows / 7;
    queries.add(
        new Query(
            "wide, one row with no index",
            "wide",
            p -> p.equal(0, id),
            rows,
            i -> i == id ? SampleRows.wide(i, 0) : null));
    queries.add(
        new Query(
            "wide, 1% with no index",
            "wide",
            p -> p.lessThan(1, CUSTOMERS_IN_A_PERCENT),
            rows,
            i ->
                SampleRows.wide(i, 0).getLong(1) < CUSTOMERS_IN_A_PERCENT
                    ? SampleRows.wide(i, 0)
                    : null));
    int small = SMALL_FILES * rowsPerSmallFile(rows);
    queries.add(
        new Query("small files, full scan", "scattered", null, small, i -> SampleRows.wide(i, 0)));
    int bound = SampleRows.SCORES / 2;
    queries.add(
        new Query(
            "small files, filtered",
            "scattered",
            p -> p.lessThan(2, bound),
            small,
            i -> SampleRows.score(i) < bound ? SampleRows.wide(i, 0) : null));
    int few = SampleRows.SCORES / 100;
    queries.add(
        new Query(
            "long repeated strings, filtered to 1%",
            "repeated",
            p -> p.lessThan(0, few),
            rows,
            i -> SampleRows.score(i) < few ? SampleRows.repeated(i) : null));
    return queries;
  }

  static Query nineOfTen(String name, int rows) {
    return narrow(name, rows, p -> p.equal(1, 1), i -> SampleRows.flag(i) == 1);
  }

  static int rowsPerSmallFile(int rows) {
    return Math.max(1, rows / 12 / SMALL_FILES);
  }

  private static Query narrow(
      String name, int rows, Function<PredicateBuilder, Predicate> filter, IntPredicate kept) {
    return new Query(
        "narrow, " + name, "narrow", filter, rows, i -> kept.test(i) ? SampleRows.narrow(i) : null);
  }

  /** Picks a share of the wide table through its index. */
  private static Query random(String percent, int rows) {
    int bound = (int) Math.round(Double.parseDouble(percent) / 100 * SampleRows.SCORES);
    return new Query(
        "wide, random " + percent + "%",
        "wide",
        p -> p.lessThan(2, bound),
        rows,
        i -> SampleRows.score(i) < bound ? SampleRows.wide(i, 0) : null);
  }

  /** Plans the query and reads every value. */
  Answer run(FileStoreTable source) throws IOException {
    ReadBuilder builder = source.newReadBuilder();
    if (filter != null) {
      builder = builder.withFilter(filter.apply(new PredicateBuilder(source.rowType())));
    }
    List<Split> splits = builder.newScan().plan().splits();
    TableRead read = builder.newRead();
    // An index gives the very rows. With none, the format only prunes, and each row is tested.
    if (filter != null && !splits.stream().allMatch(IndexedSplit.class::isInstance)) {
      read = read.executeFilter();
    }
    Answer answer = new Answer(source.rowType());
    for (Split split : splits) {
      try (RecordReader<InternalRow> reader =
          read.createReader(shipped ? Tables.shipped(split) : split)) {
        answer.addAll(reader);
      }
    }
    return answer;
  }

  /** Works the answer out from the rows that were written, with no file. */
  Answer expected(RowType type) {
    Answer answer = new Answer(type);
    IntStream.range(0, candidates).mapToObj(model).filter(Objects::nonNull).forEach(answer::add);
    return answer;
  }
}
