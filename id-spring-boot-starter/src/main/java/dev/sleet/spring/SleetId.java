package dev.sleet.spring;

import dev.sleet.spring.internal.HibernateIds;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;

/**
 * Has Hibernate fill an entity's {@code @Id} from Sleet. The attribute is a {@code Long}, a {@code long} or a {@code
 * String}, which gets decimal digits. An ID that is already set is kept.
 */
@Documented
@IdGeneratorType(HibernateIds.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface SleetId {

    /** The Hibernate setting that holds the {@code IdGenerator}. Under Spring Boot, the starter sets it. */
    String GENERATOR_SETTING = "sleet.id_generator";

    /** The Hibernate setting that holds the {@code SegmentAllocator}. Under Spring Boot, the starter sets it. */
    String ALLOCATOR_SETTING = "sleet.segment_allocator";

    /** Returns the business key whose counter gives the IDs. Without one, they come from the {@code IdGenerator}. */
    String key() default "";
}
