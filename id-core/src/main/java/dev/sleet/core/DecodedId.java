package dev.sleet.core;

import java.time.Instant;

/**
 * The parts of an ID.
 *
 * @param time the millisecond that the ID sorts at
 * @param worker the worker bits
 * @param sequence the sequence bits
 * @param fromSegment whether the worker bits lie in the segment lane, and so name no process
 */
public record DecodedId(Instant time, int worker, int sequence, boolean fromSegment) {}
