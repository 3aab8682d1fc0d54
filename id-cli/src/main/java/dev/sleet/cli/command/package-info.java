/** The subcommands and their options. Each parses its arguments, calls the library, and prints the result. */
@NullMarked
package dev.sleet.cli.command;

import org.jspecify.annotations.NullMarked;
