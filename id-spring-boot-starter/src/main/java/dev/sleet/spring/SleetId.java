package dev.sleet.spring;

import dev.sleet.spring.internal.hibernate.HibernateIds;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Fills an entity's primary key, or any other column, from Sleet when the entity is inserted. It works under Hibernate,
 * MyBatis, MyBatis-Plus and Spring Data JDBC.
 *
 * <p>The attribute is a {@code Long}, a {@code long}, a {@code BigInteger}, a {@code BigDecimal} or a {@code String},
 * which gets decimal digits. A value that is already set is kept. Null, 0 and the empty string count as not set.
 *
 * <p>Values come from the {@code IdGenerator} bean, unless one of this annotation's elements names another source.
 */
@Documented
@IdGeneratorType(HibernateIds.class)
@ValueGenerationType(generatedBy = HibernateIds.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface SleetId {

    /** The Hibernate setting that holds the {@code IdGenerator}. It is not needed under Spring Boot. */
    String GENERATOR_SETTING = "sleet.id_generator";

    /** The Hibernate setting that holds the {@code SegmentAllocator}. It is not needed under Spring Boot. */
    String ALLOCATOR_SETTING = "sleet.segment_allocator";

    /** Returns the business key whose counter gives the values. */
    String key() default "";

    /** Returns the name of a generator under {@code sleet.generators}, or of an {@code IdGenerator} bean. */
    String generator() default "";

    /**
     * Returns the name of a readable number under {@code sleet.numbers}, or of a {@code NumberGenerator} bean. The
     * attribute must then be a {@code String}.
     */
    String number() default "";
}
