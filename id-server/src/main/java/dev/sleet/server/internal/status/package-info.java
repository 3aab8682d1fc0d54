/** What the page shows: the figures, their history, the verdict and the advice. It knows nothing of HTTP. */
@NullMarked
package dev.sleet.server.internal.status;

import org.jspecify.annotations.NullMarked;
