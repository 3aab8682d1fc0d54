/**
 * The text of a number: what a template prints, and whether two templates can print alike. It knows nothing of
 * counters or databases. Not API.
 */
@NullMarked
package dev.sleet.segment.internal.template;

import org.jspecify.annotations.NullMarked;
