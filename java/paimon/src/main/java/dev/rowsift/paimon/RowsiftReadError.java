package dev.rowsift.paimon;

/**
 * A read failed although the file may be sound: {@code rowsift.mode} forbids handing it to Paimon's
 * reader, it was deleted before that reader could take over, or verification found a difference.
 *
 * <p>It is an {@link Error} because Paimon takes any exception for the end of the file under {@code
 * scan.ignore-corrupt-files}, which would lose good rows. The JVM is unharmed, and Spark and Flink
 * fail only the task.
 */
public final class RowsiftReadError extends Error {
  private static final long serialVersionUID = 1L;

  RowsiftReadError(String message, Throwable cause) {
    super(message, cause);
  }
}
