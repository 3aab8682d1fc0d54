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
 *
 * <p>Under Hibernate 6.6 and 7, it works on an {@code @Id}, a part of an {@code @IdClass} or {@code @EmbeddedId}, an
 * ordinary column, and in an {@code @Embedded} object. The values are there when {@code persist} returns, but those of an
 * embedded record or a null embedded object come at the flush. It is refused in an {@code @ElementCollection}, and in an
 * embeddable that is nested in a primary key. Without Spring Boot, put the sources in Hibernate's settings: {@link
 * #GENERATOR_SETTING}, {@link #ALLOCATOR_SETTING}, {@code sleet.generators.NAME} and {@code sleet.numbers.NAME}.
 *
 * <p>MyBatis cannot change a record, so there the entity must be a class. Spring Data JDBC returns a filled copy of a
 * record. It inserts an aggregate's children anew at every save, so a child that was added later is filled then.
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
