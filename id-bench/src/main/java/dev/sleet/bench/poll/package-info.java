/** What an idle process costs its machine and its database. */
@NullMarked
package dev.sleet.bench.poll;

import org.jspecify.annotations.NullMarked;
