package dev.sleet.client;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Turns on NullAway, which knows this annotation by its simple name. JSpecify's own refers to modules, so it cannot be
 * compiled for Java 8 without a warning, and a warning fails the build.
 */
@Target(ElementType.PACKAGE)
@interface NullMarked {}
