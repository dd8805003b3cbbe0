/**
 * Reads only the rows that a bitmap names.
 *
 * <p>A {@link dev.rowsift.Selection} is a set of row positions. A {@link
 * dev.rowsift.SelectionReader} walks it for any file format, and a {@link
 * dev.rowsift.ParquetReader} returns its rows from a Parquet file. {@link dev.rowsift.RangeList}
 * turns a stored bitmap straight into ranges.
 *
 * <p>Three rules hold throughout:
 *
 * <ul>
 *   <li>A position is an <b>unsigned</b> 64-bit number in a {@code long}. Ranges include both ends.
 *   <li>Whatever holds native memory is {@link java.lang.AutoCloseable}. Closing may be repeated,
 *       and may come from any thread and in any order. It does not wait for a call in progress:
 *       that call finishes and frees the memory, and later calls throw {@link
 *       java.lang.IllegalStateException}. Freeing a reader waits for its decoding threads to finish
 *       the pages that they are on. What is never closed is freed after it has been garbage
 *       collected.
 *   <li>Selections and files may be shared between threads. A reader is used by one thread at a
 *       time, which may be any thread.
 * </ul>
 */
package dev.rowsift;
