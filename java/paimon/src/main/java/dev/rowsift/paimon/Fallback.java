package dev.rowsift.paimon;

/** Says that a file is Paimon's to read. It is thrown only before the file's first row. */
final class Fallback extends Exception {
  private static final long serialVersionUID = 1L;

  final FallbackReason reason;

  Fallback(FallbackReason reason, String detail) {
    super(detail, null, true, false);
    this.reason = reason;
  }

  Fallback(FallbackReason reason, Throwable cause) {
    super(cause.toString(), cause, true, false);
    this.reason = reason;
  }
}
