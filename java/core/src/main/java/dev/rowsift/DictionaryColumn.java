package dev.rowsift;

/**
 * The values of a STRING or BINARY field under {@link ParquetOptions#dictionaries}, however they
 * are stored: each is an entry of a dictionary. A null reads as empty.
 */
public final class DictionaryColumn extends Column {
  private final int[] codes;
  private final BinaryColumn dictionary;
  private final boolean lasting;

  DictionaryColumn(
      Field field,
      int size,
      int nullCount,
      long[] validity,
      int[] codes,
      BinaryColumn dictionary,
      boolean lasting) {
    super(field, size, nullCount, validity);
    this.codes = codes;
    this.dictionary = dictionary;
    this.lasting = lasting;
  }

  /** Returns a copy of a value. */
  public byte[] get(int index) {
    return isNull(index) ? new byte[0] : dictionary.get(entry(index));
  }

  /** Returns a value, decoded as UTF-8. */
  public String getString(int index) {
    return isNull(index) ? "" : dictionary.getString(entry(index));
  }

  private int entry(int index) {
    return codes == null ? index : codes[index];
  }

  /**
   * Returns the index of each value in the dictionary, which for a null means nothing. Returns null
   * if the dictionary is this batch's own, and value {@code i} is entry {@code i}.
   */
  public int[] codes() {
    return codes;
  }

  /** Returns the entries. Batches that share a dictionary return the same object. */
  public BinaryColumn dictionary() {
    return dictionary;
  }

  /**
   * Says whether the dictionary's arrays are never filled again, even once the batch is closed.
   * That holds whenever the file stores these values by a dictionary.
   */
  public boolean isLasting() {
    return lasting;
  }
}
