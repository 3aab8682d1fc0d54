/**
 * Writes {@link dev.sleet.spring.IdAsString} properties. Jackson 2 and 3 share no type, so each has its own serializer.
 *
 * <p>Jackson's own string shape serves a {@code long} and a collection of them. It does not reach a number inside another
 * type, such as a Kotlin value class or an array. Such a value is written to a buffer in the usual way, and copied from
 * there with its numbers quoted.
 */
@NullMarked
package dev.sleet.spring.internal.json;

import org.jspecify.annotations.NullMarked;
