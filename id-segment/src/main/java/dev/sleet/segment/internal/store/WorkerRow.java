package dev.sleet.segment.internal.store;

import org.jspecify.annotations.Nullable;

/** A row of {@code id_worker}: a lease for the milliseconds {@code (from, until]}. The token is null once released. */
public record WorkerRow(
        int workerId, @Nullable String token, String holder, long from, long until, long lastSeen, long skewMillis) {}
