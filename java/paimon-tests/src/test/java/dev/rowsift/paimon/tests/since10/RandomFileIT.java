package dev.rowsift.paimon.tests.since10;

import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import dev.rowsift.paimon.tests.RandomSelections;
import dev.rowsift.paimon.tests.RandomTypes;
import dev.rowsift.paimon.tests.RandomValues;
import dev.rowsift.paimon.tests.Release;
import dev.rowsift.paimon.tests.RemoteFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random schemas, data, layouts, projections, selections and filters. */
class RandomFileIT {
  @TempDir Path directory;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("rowsift.test.seeds", 60));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void returnsTheRowsThatWereWritten(int seed) throws IOException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    RandomTypes types = new RandomTypes(random);
    DataFile file = write(types.table(), random, random.nextInt(4) == 0 ? "v2" : "v1");
    for (int i = 0; i < 4; i++) {
      RowType readType = i == 0 ? file.type : types.projection(file.type);
      RoaringBitmap32 selection = i == 0 ? null : RandomSelections.below(file.rows.size(), random);
      FileRead read = tuned(file, random).as(readType).select(selection);
      // Nothing applies the selection afterwards.
      FileRead.assertRows(
          file.written(readType, selection), FileRead.drain(read.open(), readType, batch -> batch));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void emitsWhatStockEmitsUnderFilters(int seed) throws IOException {
    Random random = new Random(new SplittableRandom(~seed).nextLong());
    RandomTypes types = new RandomTypes(random);
    DataFile file = write(types.table(), random, "v1");
    for (int i = 0; i < 6; i++) {
      FileRead read =
          tuned(file, random)
              .as(readableByStock(types.projection(file.type)))
              .where(filter(file, random, 2), filter(file, random, 0))
              .select(i % 2 == 0 ? null : RandomSelections.below(file.rows.size(), random));
      Map<Long, List<Object>> stock = read.mode("off").rows();
      FileRead.assertRows(stock, read.mode("required").rows());
      if (i == 0) {
        FileRead.assertRows(stock, read.mode("verify").rows());
      }
    }
  }

  /**
   * Before 2.1, Paimon refuses some nested projections. Before 1.4, it misreads INT96 after a skip.
   */
  private static RowType readableByStock(RowType type) {
    List<DataField> fields = new ArrayList<>(type.getFields());
    if (Release.isBefore("2.1")) {
      fields.removeIf(field -> !isScalar(field.type()));
    }
    if (Release.isBefore("1.4")) {
      fields.removeIf(field -> field.type().asSQLString().matches("TIMESTAMP\\([789].*"));
    }
    return new RowType(fields);
  }

  private static boolean isScalar(DataType type) {
    return type.is(DataTypeFamily.PREDEFINED) && !type.getTypeRoot().name().equals("VARIANT");
  }

  private DataFile write(RowType type, Random random, String pageVersion) throws IOException {
    return new DataFile(
        directory.resolve("random.parquet"),
        type,
        RandomValues.rows(type, 1 + random.nextInt(random.nextBoolean() ? 3000 : 300), random),
        "file.compression",
        DataFile.CODECS.get(random.nextInt(DataFile.CODECS.size())),
        "parquet.writer.version",
        pageVersion,
        "parquet.enable.dictionary",
        "" + (random.nextInt(4) > 0),
        "parquet.dictionary.page.size",
        random.nextBoolean() ? "1000" : "1000000",
        "parquet.bloom.filter.enabled#id",
        "" + random.nextBoolean(),
        "parquet.bloom.filter.expected.ndv#id",
        "3000",
        "parquet.page.row.count.limit",
        "" + (10 + random.nextInt(500)),
        "parquet.block.size",
        "" + (10_000 << random.nextInt(6)));
  }

  private static FileRead tuned(DataFile file, Random random) {
    return file.read()
        .option("read.batch-size", 1 + random.nextInt(random.nextBoolean() ? 2000 : 70))
        .option("rowsift.threads", 1 + random.nextInt(2))
        .through(random.nextBoolean() ? new RemoteFiles() : LocalFileIO.create());
  }

  private static Predicate filter(DataFile file, Random random, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      Predicate left = filter(file, random, depth - 1);
      Predicate right = filter(file, random, depth - 1);
      return random.nextBoolean()
          ? PredicateBuilder.and(left, right)
          : PredicateBuilder.or(left, right);
    }
    int column = random.nextInt(file.type.getFieldCount());
    DataType type = file.type.getTypeAt(column);
    if (random.nextBoolean() || !isScalar(type)) {
      column = 0;
    }
    PredicateBuilder is = new PredicateBuilder(file.type);
    Object value = ((GenericRow) file.rows.get(random.nextInt(file.rows.size()))).getField(column);
    if (value == null) {
      return random.nextBoolean() ? is.isNull(column) : is.isNotNull(column);
    }
    Predicate[] tests = {
      is.equal(column, value),
      is.notEqual(column, value),
      is.lessThan(column, value),
      is.lessOrEqual(column, value),
      is.greaterOrEqual(column, value),
      is.isNotNull(column)
    };
    return tests[random.nextInt(tests.length)];
  }
}
