package dev.rowsift.paimon;

import dev.rowsift.Cache;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** The counters, for JMX. This is the only class that names it, since a JVM may lack it. */
final class Metrics implements RowsiftPaimonMXBean {
  private Metrics() {}

  /** Replaces the bean of an earlier copy of this jar, whose class loader can then be collected. */
  static void register() throws JMException {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    // Shading would take the whole domain for a package, and rename it.
    ObjectName name = new ObjectName(String.join(".", "dev", "rowsift"), "type", "Paimon");
    StandardMBean bean = new StandardMBean(new Metrics(), RowsiftPaimonMXBean.class, true);
    try {
      server.registerMBean(bean, name);
    } catch (InstanceAlreadyExistsException earlier) {
      server.unregisterMBean(name);
      server.registerMBean(bean, name);
    }
  }

  @Override
  public long getNativeReads() {
    return Activity.nativeReads();
  }

  @Override
  public long getFallbacks() {
    return getFallbacksByReason().values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public Map<String, Long> getFallbacksByReason() {
    Map<String, Long> counts = new LinkedHashMap<>();
    for (FallbackReason reason : FallbackReason.values()) {
      counts.put(reason.name(), Activity.fallbacks(reason));
    }
    return counts;
  }

  @Override
  public long getRows() {
    return Activity.ROWS.sum();
  }

  @Override
  public long getBytesFetched() {
    return Activity.BYTES_FETCHED.sum();
  }

  @Override
  public long getMemoryUsed() {
    return SharedMemory.used();
  }

  @Override
  public long getMemoryPeak() {
    return SharedMemory.peak();
  }

  @Override
  public long getMemoryBudget() {
    return SharedMemory.limit();
  }

  @Override
  public long getDirectPlans() {
    return Activity.DIRECT_PLANS.sum();
  }

  @Override
  public long getDirectSplits() {
    return Activity.DIRECT_SPLITS.sum();
  }

  @Override
  public long getFilteredSplits() {
    return Activity.FILTERED_SPLITS.sum();
  }

  @Override
  public long getCacheHits() {
    return SharedCache.count(Cache::hits);
  }

  @Override
  public long getCacheMisses() {
    return SharedCache.count(Cache::misses);
  }

  @Override
  public long getCacheBytes() {
    return SharedCache.count(Cache::bytes);
  }
}
