package dev.rowsift.paimon;

/**
 * Counters of the work that rowsift has done, so that a test cannot pass by Paimon's route
 * unnoticed.
 */
public final class Routes {
  private Routes() {}

  public static long directPlans() {
    return Activity.DIRECT_PLANS.sum();
  }

  public static long directSplits() {
    return Activity.DIRECT_SPLITS.sum();
  }

  public static long filteredSplits() {
    return Activity.FILTERED_SPLITS.sum();
  }

  public static long decodedRows() {
    return Activity.ROWS.sum();
  }
}
