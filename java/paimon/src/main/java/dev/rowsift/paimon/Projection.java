package dev.rowsift.paimon;

import dev.rowsift.Batch;
import dev.rowsift.Column;
import dev.rowsift.Field;
import dev.rowsift.FieldType;
import dev.rowsift.ListColumn;
import dev.rowsift.LongColumn;
import dev.rowsift.MapColumn;
import dev.rowsift.ParquetOptions;
import dev.rowsift.StructColumn;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.paimon.data.columnar.ColumnVector;
import org.apache.paimon.data.shredding.MapSelectedKeysMetadataUtils;
import org.apache.paimon.data.variant.VariantMetadataUtils;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeFamily;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.MultisetType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.VectorType;

/**
 * Matches a read type with a file's fields, by name at every level, as Paimon's reader does.
 *
 * <p>It accepts only the pairs of types whose meaning is beyond doubt, and leaves any other to
 * Paimon, conversions and complaints alike.
 */
final class Projection {
  /** Presents a decoded column as a Paimon vector. */
  interface Binding extends Function<Column, ColumnVector> {}

  private final boolean caseSensitive;
  private final ParquetOptions options;
  private final Members columns;

  /** Adds the fields that are needed to {@code options}. */
  Projection(RowType readType, List<Field> schema, boolean caseSensitive, ParquetOptions options)
      throws Fallback {
    this.caseSensitive = caseSensitive;
    this.options = options.noColumns();
    columns = members(readType, schema, new String[0]);
  }

  /** Returns a new array, since Paimon replaces its elements. */
  ColumnVector[] vectors(Batch batch) {
    return columns.vectors(batch::column);
  }

  long[] positions(Batch batch) {
    return ((LongColumn) batch.column(columns.stored)).values();
  }

  /** Says whether no column is an array, a map or a row. */
  boolean isFlat() {
    return columns.flat;
  }

  /** Throws for a ROW that stands for parts of a VARIANT or a MAP. By name, it would be nulls. */
  static void refuseExtractions(DataType type) throws Fallback {
    if (type instanceof RowType) {
      for (DataField field : ((RowType) type).getFields()) {
        // The compiler copies these constants, so their classes need not exist.
        String note = field.description() == null ? "" : field.description();
        if (note.startsWith(VariantMetadataUtils.METADATA_KEY)
            || note.startsWith(MapSelectedKeysMetadataUtils.METADATA_KEY)) {
          throw new Fallback(FallbackReason.EXTRACTION, "the query extracts " + note);
        }
        refuseExtractions(field.type());
      }
    } else if (type instanceof ArrayType) {
      refuseExtractions(((ArrayType) type).getElementType());
    } else if (type instanceof MultisetType) {
      refuseExtractions(((MultisetType) type).getElementType());
    } else if (type instanceof MapType) {
      refuseExtractions(((MapType) type).getKeyType());
      refuseExtractions(((MapType) type).getValueType());
    }
  }

  private Members members(RowType type, List<Field> stored, String[] parent) throws Fallback {
    Map<String, Field> byName =
        caseSensitive ? new HashMap<>() : new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Field field : stored) {
      // Null marks a name that does not pick out one unused field.
      byName.put(field.name(), byName.containsKey(field.name()) ? null : field);
    }
    Members members = new Members(type.getFieldCount());
    for (int i = 0; i < type.getFieldCount(); i++) {
      DataField wanted = type.getFields().get(i);
      if (byName.containsKey(wanted.name())) {
        Field field = byName.put(wanted.name(), null);
        if (field == null) {
          throw new Fallback(
              FallbackReason.COLUMN_TYPE, name(below(parent, wanted.name())) + " is ambiguous");
        }
        members.bindings[i] = bind(wanted.type(), field, parent);
        members.stored++;
      } else if (!wanted.type().isNullable()) {
        throw new Fallback(
            FallbackReason.COLUMN_TYPE,
            "it lacks the NOT NULL " + name(below(parent, wanted.name())));
      }
      members.flat &= !wanted.type().is(DataTypeFamily.CONSTRUCTED) && !isVariant(wanted.type());
    }
    return members;
  }

  /** By name, since Paimon 1.0 has no such type. */
  private static boolean isVariant(DataType type) {
    return type.getTypeRoot().name().equals("VARIANT");
  }

  private Binding bind(DataType type, Field field, String[] parent) throws Fallback {
    String[] path = below(parent, field.name());
    Binding binding;
    if (field.type() == FieldType.STRUCT) {
      binding = bindStruct(type, field, path);
    } else if (field.type() == FieldType.LIST) {
      binding = bindList(type, field.children().get(0), path);
    } else if (field.type() == FieldType.MAP) {
      binding = bindMap(type, field.children().get(0), field.children().get(1), path);
    } else {
      options.column(path);
      binding = ScalarVectors.bind(type, field);
    }
    if (binding == null) {
      throw new Fallback(
          FallbackReason.COLUMN_TYPE,
          String.format("%s is read as %s but stored as (%s)", name(path), type, field));
    }
    return binding;
  }

  private Binding bindStruct(DataType type, Field field, String[] path) throws Fallback {
    RowType rowType;
    if (type instanceof RowType) {
      rowType = (RowType) type;
    } else if (isVariant(type) && isPlainVariant(field)) {
      rowType =
          RowType.builder()
              .field("value", DataTypes.BYTES())
              .field("metadata", DataTypes.BYTES())
              .build();
    } else {
      return null;
    }
    Members members = members(rowType, field.children(), path);
    if (members.stored == 0) {
      // The row still has nulls of its own, which any one leaf tells.
      options.column(smallLeaf(field, path));
    }
    return column -> NestedVectors.rows(column, members.vectors(((StructColumn) column)::child));
  }

  private static boolean isPlainVariant(Field field) {
    return field.children().stream()
        .map(Field::name)
        .sorted()
        .collect(Collectors.toList())
        .equals(Arrays.asList("metadata", "value"));
  }

  private static String[] smallLeaf(Field field, String[] path) {
    return field.children().stream()
        .min(
            Comparator.comparing((Field child) -> !child.children().isEmpty())
                .thenComparing(child -> child.byteWidth() == 0))
        .map(child -> smallLeaf(child, below(path, child.name())))
        .orElse(path);
  }

  private Binding bindList(DataType type, Field element, String[] path) throws Fallback {
    switch (type.getTypeRoot()) {
      case ARRAY:
        Binding elements = bind(((ArrayType) type).getElementType(), element, path);
        return column -> NestedVectors.arrays((ListColumn) column, elements);
      case VECTOR:
        Binding components = bind(((VectorType) type).getElementType(), element, path);
        int length = ((VectorType) type).getLength();
        return column -> NestedVectors.vectors((ListColumn) column, components, length);
      default:
        return null;
    }
  }

  private Binding bindMap(DataType type, Field key, Field value, String[] path) throws Fallback {
    MapType map;
    if (type instanceof MapType) {
      map = (MapType) type;
    } else if (type instanceof MultisetType) {
      map = new MapType(((MultisetType) type).getElementType(), DataTypes.INT());
    } else {
      return null;
    }
    Binding keys = bind(map.getKeyType(), key, path);
    Binding values = bind(map.getValueType(), value, path);
    return column -> NestedVectors.maps((MapColumn) column, keys, values);
  }

  private static String[] below(String[] parent, String name) {
    String[] path = Arrays.copyOf(parent, parent.length + 1);
    path[parent.length] = name;
    return path;
  }

  private static String name(String[] path) {
    return "column " + String.join(".", path);
  }

  /** The fields of a ROW. Those that are stored come back in this order, without the others. */
  private static final class Members {
    /** Null for a field that the file lacks. */
    final Binding[] bindings;

    int stored;
    boolean flat = true;

    Members(int count) {
      bindings = new Binding[count];
    }

    ColumnVector[] vectors(IntFunction<Column> columns) {
      ColumnVector[] vectors = new ColumnVector[bindings.length];
      int next = 0;
      for (int i = 0; i < vectors.length; i++) {
        vectors[i] =
            bindings[i] == null ? MissingVector.INSTANCE : bindings[i].apply(columns.apply(next++));
      }
      return vectors;
    }
  }
}
