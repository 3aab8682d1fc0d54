/**
 * Every rule that changes a row. Nothing outside this package writes to the database.
 *
 * <h2>Who calls what</h2>
 *
 * A generator uses {@code NamespaceLedger}, which leads to {@code LeaseLedger} and {@code LaneLedger}. An allocator uses
 * {@code KeyLedger}. An operator's tools use {@code OperatorLedger} and {@code SettingsLedger}.
 *
 * <h2>Stale reads</h2>
 *
 * Every write compares what was read. So where a lock is ignored, or a proxy answers a read from a replica, the
 * transaction fails instead of granting a range twice.
 *
 * <h2>The failover guard</h2>
 *
 * A replica that is promoted may lack the last commits, and would grant them again. So every transaction that grants
 * first compares the server it is on with the one in the guard's row ({@code GuardedTransaction}). If they differ, or
 * if a row is behind what this process was told, it <em>fences</em>: it raises the <em>generation</em> in that row.
 *
 * <p>That one write is the whole of the fence. Each counter notes the generation in which it last granted, and catches
 * up in the transaction that next uses it. A key jumps to its ceiling ({@code Ceilings}). A namespace holds back new
 * leases and moves its lane on ({@code NamespaceFence}). So a fence costs the same with a million keys as with one.
 */
@NullMarked
package dev.sleet.segment.internal.ledger;

import org.jspecify.annotations.NullMarked;
