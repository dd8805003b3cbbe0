package dev.rowsift.paimon;

/** What {@code SET} has put in the calling thread's Spark session, on the driver or in a task. */
final class SparkSettings {
  private static final String CONF = "org.apache.spark.sql.internal.SQLConf";

  private SparkSettings() {}

  /** Returns null if it is not set, and outside Spark. */
  static String get(String key) {
    try {
      Class<?> type = Class.forName(CONF);
      Object conf = type.getMethod("get").invoke(null);
      return (String)
          type.getMethod("getConfString", String.class, String.class).invoke(conf, key, null);
    } catch (ReflectiveOperationException | LinkageError absent) {
      return null;
    }
  }
}
