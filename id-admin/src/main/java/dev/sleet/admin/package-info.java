/** What an operator can do to Sleet's database. Start at {@link dev.sleet.admin.IdAdmin}. */
@NullMarked
package dev.sleet.admin;

import org.jspecify.annotations.NullMarked;
