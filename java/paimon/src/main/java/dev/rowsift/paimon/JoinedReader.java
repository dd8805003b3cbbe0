package dev.rowsift.paimon;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.columnar.ColumnVector;
import org.apache.paimon.reader.DataEvolutionRow;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.ReadBatchSizer;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.utils.IOUtils;

/**
 * Joins the column groups of one range of rows, which all have the same selection.
 *
 * <p>The first group leads, and each other is asked for as many rows as it returned. Batches that
 * line up are joined by vector. Others, as at the end of one file's row group or after a handover,
 * are joined row by row, which brings the groups into line again. Both ways go by position.
 */
final class JoinedReader implements RecordReader<InternalRow> {
  private final List<Group> groups = new ArrayList<>();

  /** For each field, its group and its place there. */
  private final int[] groupOf;

  private final int[] placeOf;

  /** Sets the size of the following groups' batches. */
  private final ReadBatchSizer pace;

  JoinedReader(int fields, ReadBatchSizer pace) {
    groupOf = new int[fields];
    placeOf = new int[fields];
    this.pace = pace;
  }

  /** Adds the reader of one file. Only the first may hold row ids, which follow its iterator. */
  void add(RecordReader<InternalRow> reader, int[] fields) {
    for (int i = 0; i < fields.length; i++) {
      groupOf[fields[i]] = groups.size();
      placeOf[fields[i]] = i;
    }
    groups.add(new Group(reader));
  }

  @Override
  public RecordIterator<InternalRow> readBatch() throws IOException {
    Group lead = groups.get(0);
    if (!lead.fetch()) {
      return null;
    }
    boolean linedUp = lead.batch instanceof BatchIterator;
    for (Group group : groups.subList(1, groups.size())) {
      if (group.remaining() == 0) {
        group.release();
      }
      if (group.batch == null && !group.fetch(lead.remaining())) {
        lead.release();
        return null;
      }
      linedUp =
          linedUp
              && group.batch instanceof BatchIterator
              && ((BatchIterator) lead.batch).linesUpWith((BatchIterator) group.batch);
    }
    return linedUp ? new ByVector() : new ByRow();
  }

  @Override
  public void close() throws IOException {
    try {
      IOUtils.closeAll(groups.stream().map(group -> group.reader).collect(Collectors.toList()));
    } catch (Exception e) {
      throw new IOException("cannot close a column group", e);
    }
  }

  /** One file, and the batch that it is at. */
  private final class Group {
    static final int UNKNOWN = -1;

    final RecordReader<InternalRow> reader;
    FileRecordIterator<InternalRow> batch;

    Group(RecordReader<InternalRow> reader) {
      this.reader = reader;
    }

    int remaining() {
      return batch instanceof BatchIterator ? ((BatchIterator) batch).remaining() : UNKNOWN;
    }

    boolean fetch() throws IOException {
      batch = (FileRecordIterator<InternalRow>) reader.readBatch();
      return batch != null;
    }

    boolean fetch(int rows) throws IOException {
      if (rows > 0) {
        pace.setBatchSize(rows);
      } else {
        pace.clearBatchSize();
      }
      return fetch();
    }

    /** Returns null if the file ends first, as a damaged one does when those are ignored. */
    InternalRow rowAt(long position, int wanted) throws IOException {
      while (batch != null || fetch(wanted)) {
        InternalRow row = batch.next();
        if (row == null) {
          release();
        } else if (batch.returnedPosition() == position) {
          return row;
        } else if (batch.returnedPosition() > position) {
          throw new IOException(batch.filePath() + " lacks row " + position + " of its range");
        }
      }
      return null;
    }

    FileRecordIterator<InternalRow> take() {
      FileRecordIterator<InternalRow> taken = batch;
      batch = null;
      return taken;
    }

    void release() {
      if (batch != null) {
        take().releaseBatch();
      }
    }
  }

  private final class ByVector implements RecordIterator<InternalRow> {
    private final BatchIterator[] batches = new BatchIterator[groups.size()];
    private final BatchIterator lead;
    private final BatchIterator rows;

    ByVector() {
      Arrays.setAll(batches, i -> (BatchIterator) groups.get(i).take());
      ColumnVector[] vectors = new ColumnVector[groupOf.length];
      Arrays.setAll(vectors, field -> batches[groupOf[field]].columns()[placeOf[field]]);
      lead = batches[0];
      rows = lead.copy(vectors);
    }

    @Override
    public InternalRow next() {
      lead.skip();
      return rows.next();
    }

    @Override
    public void releaseBatch() {
      for (BatchIterator batch : batches) {
        batch.releaseBatch();
      }
    }
  }

  private final class ByRow implements RecordIterator<InternalRow> {
    private final FileRecordIterator<InternalRow> lead = groups.get(0).take();
    private final DataEvolutionRow joined = new DataEvolutionRow(groups.size(), groupOf, placeOf);

    @Override
    public InternalRow next() throws IOException {
      InternalRow row = lead.next();
      if (row == null) {
        return null;
      }
      joined.setRow(0, row);
      long position = lead.returnedPosition();
      int wanted =
          lead instanceof BatchIterator ? ((BatchIterator) lead).remaining() + 1 : Group.UNKNOWN;
      for (int i = 1; i < groups.size(); i++) {
        row = groups.get(i).rowAt(position, wanted);
        if (row == null) {
          return null;
        }
        joined.setRow(i, row);
      }
      return joined;
    }

    @Override
    public void releaseBatch() {
      lead.releaseBatch();
    }
  }
}
