/** Fills entities under MyBatis and MyBatis-Plus. */
@NullMarked
package dev.sleet.spring.internal.mybatis;

import org.jspecify.annotations.NullMarked;
