package dev.rowsift.paimon.tests;

/** The release of Paimon that the build runs these tests on. */
public final class Release {
  private Release() {}

  public static boolean isBefore(String version) {
    return System.getProperty("paimon.version").compareTo(version) < 0;
  }
}
