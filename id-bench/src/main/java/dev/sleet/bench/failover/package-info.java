/**
 * Runs on real topologies: losses of commits, a Group Replication cluster, and two regions. In each, a {@link
 * dev.sleet.bench.failover.Services} launches services that draw IDs and report every one, and {@link
 * dev.sleet.bench.failover.Findings} checks them.
 */
@NullMarked
package dev.sleet.bench.failover;

import org.jspecify.annotations.NullMarked;
