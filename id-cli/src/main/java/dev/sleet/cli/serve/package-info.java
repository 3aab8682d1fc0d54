/** The command that serves IDs over HTTP. */
@NullMarked
package dev.sleet.cli.serve;

import org.jspecify.annotations.NullMarked;
