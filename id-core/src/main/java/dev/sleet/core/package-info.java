/** What every Sleet generator shares, and the one generator that needs no database. */
@NullMarked
package dev.sleet.core;

import org.jspecify.annotations.NullMarked;
