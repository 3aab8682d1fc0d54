/**
 * What Sleet's annotations mean, whichever library stores the entity.
 *
 * <p>{@link dev.sleet.spring.internal.entity.IdAttributes} reads a class and returns its attributes that Sleet fills.
 * Each attribute names a {@link dev.sleet.spring.internal.entity.Source} of values, and {@link
 * dev.sleet.spring.internal.entity.Sources} finds the object behind that name.
 *
 * <p>Each sibling package connects this to one library, and has two duties. At the start, it refuses every annotation
 * that its library would pass over. Before an insert, it fills the attributes that are not set.
 */
@NullMarked
package dev.sleet.spring.internal.entity;

import org.jspecify.annotations.NullMarked;
