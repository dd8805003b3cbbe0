package dev.rowsift.paimon.tests;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;

/**
 * Seeded schemas of every type up to VARIANT that Paimon stores in Parquet, and projections of
 * them.
 */
public final class RandomTypes {
  private final Random random;
  private int nextId;

  public RandomTypes(Random random) {
    this.random = random;
  }

  /** Column 0 is an INT named "id". */
  public RowType table() {
    List<DataField> fields = new ArrayList<>();
    fields.add(field("id", DataTypes.INT()));
    fields.addAll(fields(1 + random.nextInt(7), 3));
    return new RowType(fields);
  }

  private List<DataField> fields(int count, int depth) {
    List<DataField> fields = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      fields.add(field("f" + i, any(depth)));
    }
    return fields;
  }

  private DataField field(String name, DataType type) {
    return new DataField(nextId++, name, type);
  }

  private DataType any(int depth) {
    DataType type = depth > 0 && random.nextInt(3) == 0 ? nested(depth - 1) : scalar();
    return type.copy(random.nextInt(4) > 0);
  }

  private DataType nested(int depth) {
    DataType key = (random.nextBoolean() ? DataTypes.STRING() : DataTypes.INT()).notNull();
    switch (random.nextInt(7)) {
      case 0:
      case 1:
        return DataTypes.ARRAY(any(depth));
      case 2:
        return DataTypes.MAP(key, any(depth));
      case 3:
        return DataTypes.MULTISET(key);
      case 4:
        return Release.isBefore("1.1") ? key : Variants.type();
      default:
        return new RowType(fields(1 + random.nextInt(3), depth));
    }
  }

  private DataType scalar() {
    int digits = 1 + random.nextInt(38);
    DataType[] types = {
      DataTypes.BOOLEAN(),
      DataTypes.TINYINT(),
      DataTypes.SMALLINT(),
      DataTypes.INT(),
      DataTypes.BIGINT(),
      DataTypes.FLOAT(),
      DataTypes.DOUBLE(),
      DataTypes.DATE(),
      DataTypes.TIME(random.nextInt(4)),
      DataTypes.TIMESTAMP(random.nextInt(10)),
      DataTypes.TIMESTAMP_WITH_LOCAL_TIME_ZONE(random.nextInt(10)),
      DataTypes.DECIMAL(digits, random.nextInt(digits + 1)),
      DataTypes.DECIMAL(1 + digits % 18, 0),
      DataTypes.CHAR(40),
      DataTypes.STRING(),
      DataTypes.BINARY(40),
      DataTypes.BYTES()
    };
    return types[random.nextInt(types.length)];
  }

  /** Drops and reorders fields at every level, and adds some that were never written. */
  public RowType projection(RowType type) {
    List<DataField> fields = new ArrayList<>();
    for (DataField field : type.getFields()) {
      if (random.nextInt(4) > 0) {
        fields.add(field.newType(prune(field.type())));
      }
    }
    if (fields.isEmpty()) {
      fields.add(type.getFields().get(0));
    }
    if (random.nextInt(5) == 0) {
      fields.add(field("absent", scalar()));
    }
    Collections.shuffle(fields, random);
    return new RowType(type.isNullable(), fields);
  }

  private DataType prune(DataType type) {
    if (type instanceof RowType) {
      return projection((RowType) type);
    }
    if (type instanceof ArrayType) {
      return new ArrayType(type.isNullable(), prune(((ArrayType) type).getElementType()));
    }
    if (type instanceof MapType) {
      MapType map = (MapType) type;
      return new MapType(type.isNullable(), map.getKeyType(), prune(map.getValueType()));
    }
    return type;
  }

  /** Apart, so that the rest loads on Paimon 1.0. */
  private static final class Variants {
    static DataType type() {
      return DataTypes.VARIANT();
    }
  }
}
