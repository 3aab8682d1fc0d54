package dev.sleet.spring.internal.entity;

import dev.sleet.core.SetupException;
import dev.sleet.segment.NumberGenerator;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * An attribute of an entity that Sleet fills. Writing it is left to the library that stores the entity.
 *
 * @param member its field or its getter
 * @param label how messages refer to it, such as "@SleetId on com.example.Order.id"
 */
public record IdAttribute(String name, Class<?> type, Member member, Source source, String label) {
    private static final Map<Class<?>, LongFunction<Object>> CONVERSIONS = Map.of(
            long.class, Long::valueOf,
            Long.class, Long::valueOf,
            String.class, Long::toString,
            BigInteger.class, BigInteger::valueOf,
            BigDecimal.class, BigDecimal::valueOf);

    public IdAttribute {
        if (source.kind() == Source.Kind.NUMBER && type != String.class) {
            throw new SetupException(
                    label + " cannot put a readable number in a " + type.getName() + ". Make it a String.");
        }
        if (!CONVERSIONS.containsKey(type)) {
            throw new SetupException(label + " cannot fill a " + type.getName() + ". Make it a Long or a String.");
        }
    }

    /** Returns whether a value stands for "not set yet". Sleet never issues 0, so that is one of them. */
    public static boolean isUnset(@Nullable Object value) {
        return value == null
                || (value instanceof Number number && number.doubleValue() == 0)
                || value.equals("")
                || value.equals("0");
    }

    /** Reads an annotated field directly, since the getter of a Kotlin {@code lateinit} throws until it is set. */
    public @Nullable Object valueIn(Object entity) {
        if (member instanceof Field field) {
            ReflectionUtils.makeAccessible(field);
            return ReflectionUtils.getField(field, entity);
        }
        ReflectionUtils.makeAccessible((Method) member);
        return ReflectionUtils.invokeMethod((Method) member, entity);
    }

    /** Draws a value of this attribute's type. */
    public Object nextValue(Sources sources) {
        if (source.kind() == Source.Kind.NUMBER) {
            return ((NumberGenerator) sources.find(source, label)).next();
        }
        return Objects.requireNonNull(CONVERSIONS.get(type)).apply(source.nextId(sources, label));
    }

    /** Returns the error for an attribute that its library would not fill or not store. */
    public SetupException ignoredBecause(String reasonAndFix) {
        return new SetupException(label + " would be ignored, because " + reasonAndFix);
    }

    /** Returns the error for an upsert of an entity in which this attribute is not set. */
    public SetupException notFilledByUpsert() {
        return ignoredBecause("an upsert cannot tell a new row from a stored one."
                + " Store a new entity with an insert, or set the attribute first.");
    }

    /** Returns the error for a primary key that its library is told to fill in another way. */
    public SetupException competesWith(String other) {
        return new SetupException(label + " has another generator, " + other + ". Remove one of the two.");
    }
}
