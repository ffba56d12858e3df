package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.protocol.ResultGap;
import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** A column's type, reduced to how its values are read. */
final class ValueType implements Serializable {
    private static final long serialVersionUID = 1;

    /** The accessor that reads it. */
    enum Kind {
        BOOLEAN,
        BYTE,
        SHORT,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        /** One whose unscaled value fits a long. */
        SMALL_DECIMAL,
        DECIMAL,
        STRING,
        BINARY,
        ARRAY,
        MAP,
        STRUCT
    }

    final Kind kind;
    final ValueType[] parts;
    int precision;
    int scale;

    private ValueType(Kind kind, ValueType... parts) {
        this.kind = kind;
        this.parts = parts;
    }

    static ValueType of(DataType type) {
        if (type instanceof StructType) {
            return new ValueType(
                    Kind.STRUCT,
                    Arrays.stream(((StructType) type).fields())
                            .map(field -> of(field.dataType()))
                            .toArray(ValueType[]::new));
        } else if (type instanceof ArrayType) {
            return new ValueType(Kind.ARRAY, of(((ArrayType) type).elementType()));
        } else if (type instanceof MapType) {
            return new ValueType(Kind.MAP, of(((MapType) type).keyType()), of(((MapType) type).valueType()));
        } else if (type instanceof UserDefinedType) {
            return of(((UserDefinedType<?>) type).sqlType());
        } else if (type instanceof DecimalType) {
            int precision = ((DecimalType) type).precision();
            ValueType decimal =
                    new ValueType(precision <= Decimal.MAX_LONG_DIGITS() ? Kind.SMALL_DECIMAL : Kind.DECIMAL);
            decimal.precision = precision;
            decimal.scale = ((DecimalType) type).scale();
            return decimal;
        }
        return new ValueType(scalar(Plans.kind(type).replace("$", "")));
    }

    private static Kind scalar(String name) {
        switch (name) {
            case "BooleanType":
            case "NullType":
                return Kind.BOOLEAN;
            case "ByteType":
                return Kind.BYTE;
            case "ShortType":
                return Kind.SHORT;
            case "IntegerType":
            case "DateType":
            case "YearMonthIntervalType":
                return Kind.INT;
            case "LongType":
            case "TimestampType":
            case "TimestampNTZType":
            case "DayTimeIntervalType":
                return Kind.LONG;
            case "FloatType":
                return Kind.FLOAT;
            case "DoubleType":
                return Kind.DOUBLE;
            case "StringType":
                return Kind.STRING;
            case "BinaryType":
                return Kind.BINARY;
            default:
                throw new NotComparable(ResultGap.UNSUPPORTED);
        }
    }
}
