/** Prints lines, tables and JSON. */
@NullMarked
package dev.sleet.cli.output;

import org.jspecify.annotations.NullMarked;
