package dev.rowsift.paimon;

import org.apache.paimon.fs.Path;
import org.apache.paimon.reader.FileRecordIterator;

/** An iterator whose position, file and batch are those of another. */
abstract class ForwardingIterator<S, T> implements FileRecordIterator<T> {
  final FileRecordIterator<S> source;

  ForwardingIterator(FileRecordIterator<S> source) {
    this.source = source;
  }

  @Override
  public final long returnedPosition() {
    return source.returnedPosition();
  }

  @Override
  public final Path filePath() {
    return source.filePath();
  }

  @Override
  public final void releaseBatch() {
    source.releaseBatch();
  }
}
