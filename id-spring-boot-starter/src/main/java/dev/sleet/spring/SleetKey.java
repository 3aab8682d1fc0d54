package dev.sleet.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Fills an entity's primary key from a business key's counter, as {@code @SleetId(key = ...)} on the attribute does. It
 * suits an entity that inherits its primary key. Plain MyBatis knows no primary keys, so there it fills {@code id}. In
 * a hierarchy of JPA entities, it belongs on the root.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface SleetKey {

    /** Returns the business key. */
    String value();
}
