package dev.sleet.spring;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.sleet.spring.internal.json.Jackson2Ids;
import dev.sleet.spring.internal.json.Jackson3Ids;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has Jackson 2 or 3 write an ID as a JSON string, and read it from a string or a number. JavaScript rounds numbers
 * above 2^53. It applies to every number in the property: a {@code long}, a collection or array of them, or a type
 * that wraps one. It needs no module.
 *
 * <p>It cannot go on a parameter, where Jackson may never look. Kotlin therefore puts it on a constructor property's field.
 */
@Documented
@JacksonAnnotationsInside
@JsonFormat(shape = JsonFormat.Shape.STRING)
@JsonSerialize(using = Jackson2Ids.class)
@tools.jackson.databind.annotation.JsonSerialize(using = Jackson3Ids.class)
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD})
public @interface IdAsString {}
