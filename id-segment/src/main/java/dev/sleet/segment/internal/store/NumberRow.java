package dev.sleet.segment.internal.store;

import dev.sleet.segment.internal.template.NumberForm;

/**
 * One form that a number has had.
 *
 * @param ordinal counts the key's forms from 1. Two writers that read the same rows choose the same one, so only one wins
 */
public record NumberRow(String key, int ordinal, NumberForm form) {}
