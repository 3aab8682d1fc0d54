/** The tokens and the TLS certificate, and the files that they are read from. */
@NullMarked
package dev.sleet.server.internal.credentials;

import org.jspecify.annotations.NullMarked;
