package dev.sleet.segment.internal.store;

import dev.sleet.core.IdLayout;

/** A row of {@code id_namespace}. No worker ID is claimed until {@code heldUntilMillis} is past. */
public record NamespaceRow(String name, IdLayout layout, long heldUntilMillis) {}
