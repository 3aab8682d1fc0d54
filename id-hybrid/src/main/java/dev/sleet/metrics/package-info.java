/** Micrometer meters. They need {@code io.micrometer:micrometer-core}, which the application brings. */
@NullMarked
package dev.sleet.metrics;

import org.jspecify.annotations.NullMarked;
