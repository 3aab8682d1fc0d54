/** The routes and the limits. All of it runs on one event loop, so it takes no locks and must never wait. */
@NullMarked
package dev.sleet.server.internal.http;

import org.jspecify.annotations.NullMarked;
