package dev.rowsift.paimon;

import dev.rowsift.Field;
import dev.rowsift.FieldType;
import dev.rowsift.Filter;
import dev.rowsift.LimitExceededException;
import dev.rowsift.Literal;
import dev.rowsift.Op;
import dev.rowsift.PhysicalType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.predicate.And;
import org.apache.paimon.predicate.CompoundPredicate;
import org.apache.paimon.predicate.FieldRef;
import org.apache.paimon.predicate.LeafPredicate;
import org.apache.paimon.predicate.Or;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.table.SpecialFields;

/**
 * Translates Paimon's predicates for one file, to a filter that keeps every row that they keep.
 *
 * <p>It may keep more: Paimon tests each row again, so its comparisons have the last word. Null
 * stands for a filter that keeps every row.
 */
final class Predicates {
  private static final int MILLI_DIGITS = 3;

  /** A name that two columns have maps to null. */
  private final Map<String, Field> columns = new HashMap<>();

  private Predicates(List<Field> schema) {
    for (Field field : schema) {
      columns.put(field.name(), columns.containsKey(field.name()) ? null : field);
    }
  }

  static Filter translate(List<Predicate> conjuncts, List<Field> schema) {
    try {
      return new Predicates(schema).all(conjuncts);
    } catch (LimitExceededException tooLarge) {
      return null;
    }
  }

  private Filter all(List<Predicate> operands) {
    Filter whole = null;
    for (Predicate operand : operands) {
      Filter part = of(operand);
      whole = part == null ? whole : whole == null ? part : whole.and(part);
    }
    return whole;
  }

  private Filter any(List<Predicate> operands) {
    Filter whole = null;
    for (Predicate operand : operands) {
      Filter part = of(operand);
      if (part == null) {
        return null;
      }
      whole = whole == null ? part : whole.or(part);
    }
    return whole;
  }

  private Filter of(Predicate predicate) {
    if (predicate instanceof CompoundPredicate) {
      CompoundPredicate compound = (CompoundPredicate) predicate;
      if (compound.function() instanceof And) {
        return all(compound.children());
      }
      return compound.function() instanceof Or ? any(compound.children()) : null;
    }
    return predicate instanceof LeafPredicate ? leaf((LeafPredicate) predicate) : null;
  }

  private Filter leaf(LeafPredicate leaf) {
    FieldRef column = leaf.fieldRefOptional().orElse(null);
    Field stored = column == null ? null : columns.get(column.name());
    // Paimon fills in row ids and sequence numbers where the file has nulls, and rounds INT96.
    if (stored == null
        || stored.physicalType().orElse(null) == PhysicalType.INT96
        || SpecialFields.SYSTEM_FIELD_NAMES.contains(column.name())
        || ScalarVectors.bind(column.type(), stored) == null) {
      return null;
    }
    List<Literal> literals = new ArrayList<>();
    boolean hasZero = false;
    for (Object value : leaf.literals()) {
      literals.add(literal(value, stored.type()));
      hasZero |= (value instanceof Float || value instanceof Double) && isZero((Number) value);
    }
    String function = leaf.function().getClass().getSimpleName();
    return literals.contains(null) ? null : test(function, column.name(), literals, hasZero);
  }

  private static boolean isZero(Number value) {
    return value.doubleValue() == 0;
  }

  /** Paimon has -0.0 below 0.0, so a test that names either must keep both. */
  private static Filter test(String function, String name, List<Literal> values, boolean hasZero) {
    List<String> path = Collections.singletonList(name);
    Op below = hasZero ? Op.LE : Op.LT;
    Op above = hasZero ? Op.GE : Op.GT;
    switch (function) {
      case "IsNull":
        return Filter.test(name, Op.IS_NULL);
      case "IsNotNull":
        return Filter.test(name, Op.IS_NULL).not();
      case "Equal":
      case "In":
        return Filter.test(path, Op.IN, values);
      case "NotEqual":
      case "NotIn":
        return hasZero || values.isEmpty() ? null : Filter.test(path, Op.IN, values).not();
      case "LessThan":
        return Filter.test(path, below, values);
      case "LessOrEqual":
        return Filter.test(path, Op.LE, values);
      case "GreaterThan":
        return Filter.test(path, above, values);
      case "GreaterOrEqual":
        return Filter.test(path, Op.GE, values);
      case "Between":
        return Filter.test(name, Op.GE, values.get(0)).and(Filter.test(name, Op.LE, values.get(1)));
      case "NotBetween":
        return Filter.test(name, below, values.get(0)).or(Filter.test(name, above, values.get(1)));
      case "StartsWith":
        return Filter.test(path, Op.STARTS_WITH, values);
      default:
        return null;
    }
  }

  /** Returns null for a null, and for a value that Paimon does not keep in such a column. */
  private static Literal literal(Object value, FieldType stored) {
    switch (stored) {
      case BOOLEAN:
        return value instanceof Boolean ? Literal.of((Boolean) value) : null;
      case INT8:
      case INT16:
      case INT32:
      case INT64:
      case DATE:
        return isWhole(value) ? Literal.of(((Number) value).longValue()) : null;
      case TIME:
        return value instanceof Integer
            ? Literal.of(BigDecimal.valueOf((Integer) value, MILLI_DIGITS))
            : null;
      case FLOAT32:
        return value instanceof Float ? Literal.of(((Float) value).doubleValue()) : null;
      case FLOAT64:
        return value instanceof Double ? Literal.of(((Double) value).doubleValue()) : null;
      case DECIMAL:
        return value instanceof Decimal ? Literal.of(((Decimal) value).toBigDecimal()) : null;
      case TIMESTAMP:
        return value instanceof Timestamp
            ? Literal.of(((Timestamp) value).toLocalDateTime())
            : null;
      case STRING:
      case BINARY:
        Object bytes = value instanceof BinaryString ? ((BinaryString) value).toBytes() : value;
        return bytes instanceof byte[] ? Literal.of((byte[]) bytes) : null;
      default:
        return null;
    }
  }

  private static boolean isWhole(Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }
}
