/** Sleet's auto-configuration, and the annotations for entities and JSON. Its settings are under {@code sleet}. */
@NullMarked
package dev.sleet.spring;

import org.jspecify.annotations.NullMarked;
