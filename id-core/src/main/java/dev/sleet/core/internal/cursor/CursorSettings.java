package dev.sleet.core.internal.cursor;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.time.InstantSource;

/** The settings that both kinds of generator have. */
public record CursorSettings(
        IdLayout layout, InstantSource clock, Timeline timeline, Duration maxLead, Duration callTimeout) {}
