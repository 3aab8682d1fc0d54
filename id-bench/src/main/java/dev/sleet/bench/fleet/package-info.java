/** The fleet run: every worker ID is leased on one real MySQL, and then all clocks go back at once. */
@NullMarked
package dev.sleet.bench.fleet;

import org.jspecify.annotations.NullMarked;
