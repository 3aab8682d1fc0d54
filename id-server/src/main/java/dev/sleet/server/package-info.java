/** IDs over HTTP, and a page that shows the fleet. */
@NullMarked
package dev.sleet.server;

import org.jspecify.annotations.NullMarked;
