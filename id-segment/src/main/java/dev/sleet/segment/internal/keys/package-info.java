/**
 * The buffers behind the segment allocator. Not API.
 *
 * <h2>The way of a call</h2>
 *
 * <p>A <em>segment</em> is a range of a key's values that the database has granted to this process. Nearly every call
 * takes its ID from the {@code Segment} that its {@code KeyHandle} used last, with one atomic add. About twice a segment
 * it goes further: once to start the <em>prefetch</em> of the next segment, and once to move on to it.
 *
 * <p>A call that this segment cannot serve becomes a {@code KeyCall}, and goes to {@code KeyBuffer.take}. There it gets all
 * its IDs, or none and a place in line. So a call that fails takes nothing. The {@code WaitQueue} does the waiting, for
 * blocking and asynchronous calls alike.
 *
 * <h2>The way of a load</h2>
 *
 * <p>A buffer that wants a segment joins the {@code LoadQueue}. The {@code KeyLoader} sends waiting keys to the ledger in
 * batches, stores each reply in the buffers, and wakes the calls that it served.
 *
 * <h2>Why no failure is for good</h2>
 *
 * <p>A full heap can end any step half done. No step takes care of that by itself. Instead, a load that has not ended in
 * five seconds is asked for again, a waiting call looks for itself ten times a second, and {@code KeyRegistry.maintain}
 * restarts whatever stands still. No listener and no caller's code runs under a lock, or before a reply has been stored.
 */
@NullMarked
package dev.sleet.segment.internal.keys;

import org.jspecify.annotations.NullMarked;
