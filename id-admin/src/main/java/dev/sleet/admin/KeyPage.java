package dev.sleet.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of {@link IdAdmin#keys}.
 *
 * @param keys in order of name
 * @param nextAfter what to pass for the next page, or null if this is the last
 */
public record KeyPage(List<Key> keys, @Nullable String nextAfter) {}
