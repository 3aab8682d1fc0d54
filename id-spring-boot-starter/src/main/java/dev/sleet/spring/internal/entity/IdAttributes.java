package dev.sleet.spring.internal.entity;

import dev.sleet.core.SetupException;
import dev.sleet.spring.SleetId;
import dev.sleet.spring.SleetKey;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Reads Sleet's annotations from a class and its superclasses. It uses reflection, so callers keep the result. */
public final class IdAttributes {

    private IdAttributes() {}

    /**
     * Returns the attributes that Sleet fills.
     *
     * @param primaryKey the attribute that {@link SleetKey} fills, or null if the class has no single primary key
     * @throws SetupException if an annotation cannot work under any library
     */
    public static List<IdAttribute> of(Class<?> type, @Nullable String primaryKey) {
        Map<String, IdAttribute> byName = new LinkedHashMap<>();
        ReflectionUtils.doWithFields(
                type,
                field -> add(byName, annotated(type, field, field.getAnnotation(SleetId.class))),
                field -> field.isAnnotationPresent(SleetId.class));
        ReflectionUtils.doWithMethods(
                type,
                method -> add(byName, annotated(type, method, method.getAnnotation(SleetId.class))),
                method -> method.isAnnotationPresent(SleetId.class) && !method.isBridge());
        SleetKey key = type.getAnnotation(SleetKey.class);
        if (key != null) {
            IdAttribute keyed = keyed(type, primaryKey, key);
            IdAttribute annotated = byName.put(keyed.name(), keyed);
            if (annotated != null
                    && !List.of(Source.MAIN_GENERATOR, keyed.source()).contains(annotated.source())) {
                throw new SetupException(annotated.label() + " contradicts the @SleetKey on its class. Remove one.");
            }
        }
        return List.copyOf(byName.values());
    }

    /** Returns the name of the attribute that a field or a getter stands for. */
    public static String nameOf(Member member) {
        String name = member.getName();
        boolean isGetter = member instanceof Method && name.matches("get\\p{Lu}.*");
        return isGetter ? StringUtils.uncapitalizeAsProperty(name.substring("get".length())) : name;
    }

    /** A record's annotation lands on both the field and the accessor, so an attribute can be found twice. */
    private static void add(Map<String, IdAttribute> byName, IdAttribute attribute) {
        IdAttribute earlier = byName.putIfAbsent(attribute.name(), attribute);
        if (earlier != null && !earlier.source().equals(attribute.source())) {
            throw new SetupException(attribute.label() + " is given twice, with different sources. Remove one.");
        }
    }

    private static IdAttribute annotated(Class<?> type, Member member, SleetId annotation) {
        String name = nameOf(member);
        String label = "@SleetId on " + type.getName() + "." + name;
        if (Modifier.isStatic(member.getModifiers()) || (member instanceof Method m && m.getParameterCount() > 0)) {
            throw new SetupException(label + " would be ignored. Put it on an instance's field or getter.");
        }
        return new IdAttribute(name, typeOf(member, type), member, Source.of(annotation, label), label);
    }

    private static IdAttribute keyed(Class<?> type, @Nullable String primaryKey, SleetKey key) {
        Member member = primaryKey == null ? null : memberNamed(primaryKey, type);
        if (primaryKey == null || member == null) {
            throw new SetupException("@SleetKey on " + type.getName() + " finds no single primary key to fill."
                    + " Put @SleetId(key = \"" + key.value() + "\") on the attribute instead.");
        }
        String label = "@SleetKey on " + type.getName() + "." + primaryKey;
        return new IdAttribute(primaryKey, typeOf(member, type), member, Source.key(key.value()), label);
    }

    private static @Nullable Member memberNamed(String name, Class<?> type) {
        Field field = ReflectionUtils.findField(type, name);
        return field != null ? field : ReflectionUtils.findMethod(type, "get" + StringUtils.capitalize(name));
    }

    /** A base class may declare its ID with a type variable, which only the entity's own class resolves. */
    private static Class<?> typeOf(Member member, Class<?> entity) {
        ResolvableType type = member instanceof Field field
                ? ResolvableType.forField(field, entity)
                : ResolvableType.forMethodReturnType((Method) member, entity);
        return type.toClass();
    }
}
