/** Measures {@code sleet serve}, and puts it through faults. All traffic goes to servers that the run starts on loopback. */
@NullMarked
package dev.sleet.bench.server;

import org.jspecify.annotations.NullMarked;
