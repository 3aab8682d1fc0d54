/** The {@code sleet} command. Its options, exit codes and JSON are its interface; no class here is API. */
@NullMarked
package dev.sleet.cli;

import org.jspecify.annotations.NullMarked;
