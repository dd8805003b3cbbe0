package dev.rowsift.paimon.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Repeated timings of one thing. */
public final class Samples {
  private final List<Double> values = new ArrayList<>();

  public void add(double value) {
    values.add(value);
  }

  public double median() {
    Collections.sort(values);
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }
}
