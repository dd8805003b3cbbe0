package dev.rowsift.paimon.tests.since20;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rowsift.paimon.tests.DataFile;
import dev.rowsift.paimon.tests.FileRead;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.paimon.data.BinaryVector;
import org.apache.paimon.data.Blob;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.RoaringBitmap32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Paimon 2 added to read types. */
class NewerTypesIT {
  @TempDir Path directory;

  @Test
  void vectorsAreRead() throws IOException {
    RowType type = RowType.of(DataTypes.VECTOR(2, DataTypes.FLOAT()));
    List<InternalRow> rows = new ArrayList<>();
    for (float i = 0; i < 3; i++) {
      rows.add(GenericRow.of(i == 1 ? null : BinaryVector.fromPrimitiveArray(new float[] {i, -1})));
    }
    FileRead read = new DataFile(directory.resolve("v.parquet"), type, rows).read();
    for (String mode : new String[] {"required", "verify"}) {
      try (FileRecordReader<InternalRow> reader =
          read.mode(mode).select(RoaringBitmap32.bitmapOf(1, 2)).open()) {
        FileRecordIterator<InternalRow> batch = reader.readBatch();
        assertTrue(batch.next().isNullAt(0));
        assertArrayEquals(new float[] {2, -1}, batch.next().getVector(0).toFloatArray());
      }
    }
  }

  @Test
  void blobsAreFetchedThroughTheFileIo() throws IOException {
    byte[] picture = {1, 2, 3};
    String stored = Files.write(directory.resolve("picture"), picture).toString();
    InternalRow row = GenericRow.of(Blob.fromFile(LocalFileIO.create(), stored, 0, 3));
    DataFile file =
        new DataFile(
            directory.resolve("b.parquet"),
            RowType.of(DataTypes.BLOB()),
            Collections.singletonList(row));
    try (FileRecordReader<InternalRow> reader = file.read().open()) {
      assertArrayEquals(picture, reader.readBatch().next().getBlob(0).toData());
    }
  }

  @Test
  void caseIsIgnoredOnRequest() throws IOException {
    DataFile file = DataFile.wide(directory, 100);
    RowType upper = RowType.builder().field("NOTE", DataTypes.STRING()).build();
    FileRead.assertRows(
        file.written(file.type.project("note"), null),
        file.read().option("case-sensitive", false).as(upper).rows());
  }
}
