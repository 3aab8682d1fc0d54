/**
 * The torture run: real JVMs draw IDs from one real MySQL while their clocks, processes, network and database fail.
 *
 * <p>{@code Torture} follows a {@code Schedule}, and the {@code Injector} puts each fault on the {@code Cluster}. In each
 * JVM, a {@code Node} writes every ID to a {@code Journal}, and all else to its standard output, which becomes an
 * {@code Incarnation}. Afterwards an {@code Audit} reads the journals, and the {@code Report} gives the verdict.
 * {@code Scope} says where promises 3 and 4 apply.
 *
 * <p>Every moment is a {@code System.nanoTime()}. On Linux that is one clock for all processes, and it is never faked.
 */
@NullMarked
package dev.sleet.bench.torture;

import org.jspecify.annotations.NullMarked;
