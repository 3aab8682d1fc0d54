/** Classes that are public only so that a framework can create them. They are not API. */
@NullMarked
package dev.sleet.spring.internal;

import org.jspecify.annotations.NullMarked;
