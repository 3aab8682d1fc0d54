/** Fills entities under Hibernate, using only what its versions 6.6 and 7 have in common. */
@NullMarked
package dev.sleet.spring.internal.hibernate;

import org.jspecify.annotations.NullMarked;
