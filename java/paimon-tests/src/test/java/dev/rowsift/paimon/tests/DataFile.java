package dev.rowsift.paimon.tests;

import dev.rowsift.paimon.fixtures.SampleRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatWriter;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.Options;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;

/** A file that Paimon wrote, with the rows that went into it. */
public final class DataFile {
  /**
   * Paimon can write no other, since it comes with no codec for Brotli or LZO under their names.
   */
  public static final List<String> CODECS =
      Collections.unmodifiableList(
          Arrays.asList("zstd", "snappy", "uncompressed", "gzip", "lz4_raw", "lz4"));

  public final Path path;
  public final RowType type;
  public final List<InternalRow> rows;

  /** The options are keys and values in turn. */
  public DataFile(Path path, RowType type, List<InternalRow> rows, String... options)
      throws IOException {
    this.path = path;
    this.type = type;
    this.rows = rows;
    Options settings = Options.fromMap(options(options));
    try (PositionOutputStream out = LocalFileIO.create().newOutputStream(location(), true)) {
      FormatWriter writer =
          format(settings)
              .createWriterFactory(type)
              .create(out, settings.getString("file.compression", "zstd"));
      for (InternalRow row : rows) {
        writer.addElement(row);
      }
      writer.close();
    }
  }

  /** The wide sample rows, in pages of 500 and in several row groups. */
  public static DataFile wide(Path directory, int count) throws IOException {
    return new DataFile(
        directory.resolve("wide.parquet"),
        SampleRows.wideSchema().build().rowType(),
        IntStream.range(0, count).mapToObj(i -> SampleRows.wide(i, 0)).collect(Collectors.toList()),
        "parquet.page.row.count.limit",
        "500",
        "parquet.block.size",
        "200000");
  }

  public static Map<String, String> options(String... keysAndValues) {
    Map<String, String> options = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      options.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return options;
  }

  /** Starts a read of all of it, in the JVM's mode, which is "required". */
  public FileRead read() {
    return new FileRead(this);
  }

  /** What a read of these positions must return. Null stands for all. */
  public Map<Long, List<Object>> written(RowType readType, RoaringBitmap32 selection) {
    Map<Long, List<Object>> expected = new TreeMap<>();
    for (int i = 0; i < rows.size(); i++) {
      if (selection == null || selection.contains(i)) {
        expected.put((long) i, Plain.project(rows.get(i), type, readType));
      }
    }
    return expected;
  }

  FileFormat format(Options options) {
    String name = path.getFileName().toString();
    return FileFormat.fromIdentifier(name.substring(name.lastIndexOf('.') + 1), options);
  }

  org.apache.paimon.fs.Path location() {
    return new org.apache.paimon.fs.Path(path.toUri());
  }
}
