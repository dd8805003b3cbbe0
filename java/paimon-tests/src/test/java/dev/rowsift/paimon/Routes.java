package dev.rowsift.paimon;

/** The direct route's counters, so that a test cannot pass by Paimon's route unnoticed. */
public final class Routes {
  private Routes() {}

  public static long directPlans() {
    return Activity.DIRECT_PLANS.sum();
  }

  public static long directSplits() {
    return Activity.DIRECT_SPLITS.sum();
  }
}
