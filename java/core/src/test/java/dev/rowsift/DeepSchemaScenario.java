package dev.rowsift;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.FutureTask;

/** Opens, reads and frees the deepest schemas with every amount of stack that can be left. */
final class DeepSchemaScenario {
  private DeepSchemaScenario() {}

  public static void main(String[] arguments) throws Exception {
    for (int depth : new int[] {60, 127}) {
      ArraySource source = new ArraySource(Inputs.file("deep-" + depth + ".parquet"));
      String[] leaf = new String[2 * depth + 1];
      Arrays.setAll(leaf, step -> step == 2 * depth ? "v" : step % 2 == 0 ? "g" : "element");
      for (ParquetOptions options :
          Arrays.asList(new ParquetOptions(), new ParquetOptions().column(leaf).threads(2))) {
        StackEnd.Work read = () -> read(source, options, depth);
        read.run();
        StackEnd.approach(200, read);
        onASmallThread(read);
        eachCallAlone(source, options);
      }
    }
    System.out.println("survived");
  }

  private static void read(ByteSource source, ParquetOptions options, int depth)
      throws IOException {
    try (ParquetFile file = ParquetFile.open(source);
        ParquetReader reader = file.reader(null, null, options)) {
      Column column = reader.next().column(0);
      int[] offsets = null;
      for (int level = 0; level < depth; level++) {
        offsets = ((ListColumn) column).offsets();
        column = ((StructColumn) ((ListColumn) column).elements()).child(0);
      }
      assertArrayEquals(new int[] {0, 2, 3}, offsets);
      assertArrayEquals(new int[] {1, 2, 3}, ((IntColumn) column).values());
      assertEquals(3, column.size());
    }
  }

  /** Java's own walk of the schema overflows first, and would hide the natives that follow it. */
  private static void eachCallAlone(ByteSource source, ParquetOptions options) throws IOException {
    try (ParquetFile file = ParquetFile.open(source)) {
      StackEnd.approach(1, file::schema);
      StackEnd.approach(1, () -> file.reader(null, null, options).close());
      withFreshReaders(file, options, ParquetReader::next);
      withFreshReaders(file, options, reader -> reader.skip(1));
      withFreshReaders(file, options, reader -> reader.estimate(Counter.BYTES_READ));
      withFreshReaders(file, options, reader -> reader.exportStream(address -> address));
      withFreshReaders(file, options, ParquetReader::close);
    }
  }

  /** One call on a reader. */
  private interface Call {
    void on(ParquetReader reader) throws IOException;
  }

  /** A reader that met an error only repeats it, so each try takes another while they last. */
  private static void withFreshReaders(ParquetFile file, ParquetOptions options, Call call)
      throws IOException {
    call.on(file.reader(null, null, options));
    ParquetReader[] readers = new ParquetReader[100];
    for (int i = 0; i < readers.length; i++) {
      readers[i] = file.reader(null, null, options);
      if (i % 2 == 0) {
        // With arrays to reuse, the next call goes straight to the library.
        readers[i].setBatchSize(1);
        readers[i].next().close();
      }
    }
    int[] used = {0};
    StackEnd.approach(
        readers.length,
        () -> {
          if (used[0] < readers.length) {
            call.on(readers[used[0]++]);
          }
        });
    Arrays.stream(readers).forEach(ParquetReader::close);
  }

  private static void onASmallThread(StackEnd.Work read) throws Exception {
    FutureTask<String> task =
        new FutureTask<>(
            () -> {
              try {
                read.run();
                return "rows";
              } catch (StackOverflowError allowed) {
                return "an overflow";
              }
            });
    new Thread(null, task, "small", 192 << 10).start();
    System.out.println("a small thread gave " + task.get());
  }
}
