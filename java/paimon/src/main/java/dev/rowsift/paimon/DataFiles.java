package dev.rowsift.paimon;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataFilePathFactory;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.types.VectorType;
import org.apache.paimon.utils.RoaringBitmap32;

/**
 * The data files of a split, as the direct route sees them.
 *
 * <p>A deletion vector becomes part of its file's selection. Paimon applies that selection above
 * whichever reader has the file, so no handover can bring a deleted row back.
 */
final class DataFiles {
  private DataFiles() {}

  /** Says whether each is a Parquet file of ordinary columns that a 32-bit bitmap can address. */
  static boolean arePlain(DataSplit split) {
    return split.getClass() == DataSplit.class
        && split.dataFiles().stream()
            .allMatch(
                file ->
                    file.fileName().endsWith("." + RowsiftFormatFactory.IDENTIFIER)
                        && !VectorType.isVectorStoreFile(file.fileName())
                        && file.rowCount() <= Integer.MAX_VALUE
                        && file.extraFiles().stream().allMatch(DataFiles::isFileIndex));
  }

  /** With such an index, the rows that a filter lets through depend on how a file is opened. */
  static boolean haveFileIndex(List<DataFileMeta> files) {
    return files.stream()
        .anyMatch(
            file ->
                file.embeddedIndex() != null
                    || file.extraFiles().stream().anyMatch(DataFiles::isFileIndex));
  }

  private static boolean isFileIndex(String name) {
    return name.endsWith(DataFilePathFactory.INDEX_PATH_SUFFIX);
  }

  static boolean haveDeletions(DataSplit split) {
    return split.deletionFiles().filter(all -> all.stream().anyMatch(Objects::nonNull)).isPresent();
  }

  static DeletionVector.Factory deletions(DataSplit split, FileIO fileIO) {
    return DeletionVector.factory(fileIO, split.dataFiles(), split.deletionFiles().orElse(null));
  }

  /**
   * Returns the selected positions that are not deleted, or null for every row of the file.
   *
   * @param selected is used up, and null stands for every row
   */
  static RoaringBitmap32 live(
      RoaringBitmap32 selected, DataFileMeta file, DeletionVector.Factory deletions)
      throws IOException {
    DeletionVector deleted = deletions.create(file.fileName()).orElse(null);
    if (deleted == null || deleted.isEmpty()) {
      return selected == null || selected.getCardinality() == file.rowCount() ? null : selected;
    }
    RoaringBitmap32 live =
        selected == null ? RoaringBitmap32.bitmapOfRange(0, file.rowCount()) : selected;
    live.andNot(positions(deleted, file.rowCount()));
    return live;
  }

  private static RoaringBitmap32 positions(DeletionVector deleted, long rows) {
    if (deleted instanceof BitmapDeletionVector) {
      return ((BitmapDeletionVector) deleted).get();
    }
    RoaringBitmap32 positions = new RoaringBitmap32();
    deleted.forEachDeletedPosition(
        position -> {
          if (position < rows) {
            positions.add((int) position);
          }
        });
    return positions;
  }

  /** Returns a split of some of another's files, with no deletion vectors. */
  static DataSplit only(DataSplit split, List<DataFileMeta> files) {
    return DataSplit.builder()
        .withSnapshot(split.snapshotId())
        .withPartition(split.partition())
        .withBucket(split.bucket())
        .withBucketPath(split.bucketPath())
        .withTotalBuckets(split.totalBuckets())
        .withDataFiles(files)
        .isStreaming(split.isStreaming())
        .rawConvertible(split.rawConvertible())
        .build();
  }

  /** Returns a file whose selection is these positions, whatever ranges Paimon asks about. */
  static DataFileMeta selecting(DataFileMeta file, RoaringBitmap32 positions) {
    return positions == null
        ? file
        : Forwarding.replacing(DataFileMeta.class, file, "toFileSelection", positions::clone);
  }
}
