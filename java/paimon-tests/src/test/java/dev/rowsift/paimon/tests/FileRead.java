package dev.rowsift.paimon.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.fileindex.FileIndexResult;
import org.apache.paimon.fileindex.bitmap.BitmapIndexResult;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatReaderFactory;
import org.apache.paimon.format.FormatReaderFactory.Context;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.Options;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;

/** One read of a {@link DataFile} through Paimon's format interface. Setters return this. */
public class FileRead implements Context {
  private final DataFile file;
  private final Options options = new Options();
  private RowType readType;
  private List<Predicate> filters;
  private RoaringBitmap32 selection;
  private FileIO fileIo = LocalFileIO.create();

  protected FileRead(DataFile file) {
    this.file = file;
    readType = file.type;
  }

  public FileRead option(String key, Object value) {
    options.set(key, value.toString());
    return this;
  }

  public FileRead mode(String mode) {
    return option("rowsift.mode", mode);
  }

  public FileRead as(RowType type) {
    readType = type;
    return this;
  }

  public FileRead where(Predicate... all) {
    filters = Arrays.asList(all);
    return this;
  }

  public FileRead select(RoaringBitmap32 bitmap) {
    selection = bitmap;
    return this;
  }

  public FileRead through(FileIO files) {
    fileIo = files;
    return this;
  }

  public FileRecordReader<InternalRow> open() throws IOException {
    return factory(file.format(options)).createReader(this);
  }

  private FormatReaderFactory factory(FileFormat format) {
    try {
      Method older = FileFormat.class.getMethod("createReaderFactory", RowType.class, List.class);
      return (FormatReaderFactory) older.invoke(format, readType, filters);
    } catch (NoSuchMethodException since13) {
      return format.createReaderFactory(file.type, readType, filters);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  /** The rows by position, less any unselected ones, which Paimon's reader also returns. */
  public Map<Long, List<Object>> rows() throws IOException {
    return drain(
        open(),
        readType,
        batch ->
            selection == null
                ? batch
                : batch.filter(row -> selection.contains((int) batch.returnedPosition())));
  }

  /** Reads to the end and closes. */
  public static Map<Long, List<Object>> drain(
      FileRecordReader<InternalRow> source,
      RowType type,
      UnaryOperator<FileRecordIterator<InternalRow>> step)
      throws IOException {
    TreeMap<Long, List<Object>> rows = new TreeMap<>();
    try (FileRecordReader<InternalRow> reader = source) {
      for (FileRecordIterator<InternalRow> read = reader.readBatch();
          read != null;
          read = reader.readBatch()) {
        FileRecordIterator<InternalRow> batch = step.apply(read);
        for (InternalRow row = batch.next(); row != null; row = batch.next()) {
          assertNull(rows.ceilingKey(batch.returnedPosition()), "positions must ascend");
          rows.put(batch.returnedPosition(), Plain.row(row, type));
        }
        batch.releaseBatch();
      }
    }
    return rows;
  }

  /** Reports the first difference alone, since the rows are many. */
  public static void assertRows(Map<Long, List<Object>> expected, Map<Long, List<Object>> actual) {
    expected.forEach((at, row) -> assertEquals(row, actual.get(at), () -> "position " + at));
    assertEquals(expected.size(), actual.size(), "rows");
  }

  @Override
  public FileIO fileIO() {
    return fileIo;
  }

  @Override
  public org.apache.paimon.fs.Path filePath() {
    return file.location();
  }

  @Override
  public long fileSize() {
    return file.path.toFile().length();
  }

  @Override
  public RoaringBitmap32 selection() {
    return selection;
  }

  /** What Paimon 1.0 asks for in place of the selection. */
  public FileIndexResult fileIndex() {
    return selection == null ? null : new BitmapIndexResult(() -> selection);
  }
}
