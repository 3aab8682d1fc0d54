/**
 * Every rule that changes a row. Nothing outside this package writes to the database.
 *
 * <h2>Who calls what</h2>
 *
 * {@code Ledger} runs every transaction that grants, and hands out the two sides of {@code Grants}. A generator's side is {@code
 * NamespaceLedger}, which leads to {@code LeaseLedger} and {@code LaneLedger}. An allocator's side is {@code KeyLedger},
 * which leads to {@code KeyBatch}. An operator's tools use {@code OperatorLedger} and {@code SettingsLedger}.
 *
 * <h2>Stale reads</h2>
 *
 * Every write compares what was read. So where a lock is ignored, or a proxy answers a read from a replica, the
 * transaction fails instead of granting a range twice.
 *
 * <h2>The failover guard</h2>
 *
 * A promoted replica or a restored copy may lack commits, and would grant them again. Follow a failover in this order:
 *
 * <ol>
 *   <li>{@code Guard} polls the guard's rows. {@code GuardRules} finds that the server has another name, and begins a
 *       <em>pause</em> under a new random <em>token</em>, which has nothing to do with a lease's.
 *       It also <em>fences</em>: it raises the <em>generation</em>, and
 *       records how much time may have been lost. A restart alone only pauses.
 *   <li>{@code Attempt.requireOpen} refuses every grant during the pause, and afterwards too until the process has
 *       reported under the new token.
 *   <li>Each process's {@code Guard} sees the token. Its {@code Reporter} turns the {@code Holdings} into a
 *       {@code Report}, whose {@code Repairs} raise or create again whatever is lower or missing.
 *   <li>After the pause, each row catches up with the generation in the transaction that next uses it. A key jumps by its
 *       allowance ({@code Ceilings}). A namespace holds back claims and moves its lane on ({@code NamespaceFence}). So a
 *       fence costs the same with a million keys as with one.
 * </ol>
 */
@NullMarked
package dev.sleet.segment.internal.ledger;

import org.jspecify.annotations.NullMarked;
