/**
 * Makes Apache Paimon read its Parquet files through rowsift.
 *
 * <p>The jar does that by standing before Paimon's on the class path. {@link
 * dev.rowsift.paimon.RowsiftPaimon} says whether it took effect, and {@link
 * dev.rowsift.paimon.PaimonSelections} works on Paimon's bitmaps wherever the jar stands.
 */
package dev.rowsift.paimon;
