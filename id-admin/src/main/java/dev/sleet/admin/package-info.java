/** What an operator can do to Sleet's database. */
@NullMarked
package dev.sleet.admin;

import org.jspecify.annotations.NullMarked;
