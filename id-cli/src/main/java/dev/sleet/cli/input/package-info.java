/** Reads what people type and paste: quantities, layouts and files of IDs. */
@NullMarked
package dev.sleet.cli.input;

import org.jspecify.annotations.NullMarked;
