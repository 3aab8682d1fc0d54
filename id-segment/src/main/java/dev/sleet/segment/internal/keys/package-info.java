/**
 * The buffers behind the segment allocator. Not API.
 *
 * <h2>The way of a call</h2>
 *
 * <p>A <em>segment</em> is a range of a key's values that the database has granted to this process. Nearly every call
 * takes its ID from the {@code Segment} that its {@code KeyHandle} used last, with one atomic add. About twice a segment
 * it goes further: once to start the <em>prefetch</em> of the next segment, and once to move on to it.
 *
 * <p>A call that finds its segment used up becomes a {@code PendingCall}, and puts a {@code Claim} to the key's
 * {@code KeyBuffer}. The buffer serves claims in order, at once if it can. Blocking and asynchronous calls differ only in
 * how they wait.
 *
 * <h2>The way of a load</h2>
 *
 * <p>A buffer that wants a segment joins the {@code LoadQueue}. The {@code KeyLoader} sends waiting keys to the ledger in
 * batches, and {@code StepRule} sizes each segment while its row is locked.
 *
 * <h2>Why no failure is for good</h2>
 *
 * <p>A full heap can end any step half done, so nothing waits for a signal alone. A load that has not ended in five seconds
 * is asked for again, and a waiting call looks at its claim twice a second. No listener and no caller's code runs
 * under a lock, or before a reply has been stored.
 */
@NullMarked
package dev.sleet.segment.internal.keys;

import org.jspecify.annotations.NullMarked;
