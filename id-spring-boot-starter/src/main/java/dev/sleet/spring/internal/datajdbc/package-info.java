/** Fills entities under Spring Data JDBC. */
@NullMarked
package dev.sleet.spring.internal.datajdbc;

import org.jspecify.annotations.NullMarked;
