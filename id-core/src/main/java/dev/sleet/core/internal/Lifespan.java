package dev.sleet.core.internal;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import java.time.Duration;
import java.time.Instant;

/** Keeps a generator within the years that its layout can hold. */
public final class Lifespan {
    private static final long NOTICE_MILLIS = Duration.ofDays(365).toMillis();

    private final IdLayout layout;
    private final IdSpace space;
    private final Events events;
    private final Events.Condition ending = new Events.Condition();

    public Lifespan(IdLayout layout, Events events) {
        this.layout = layout;
        this.space = new IdSpace(layout);
        this.events = events;
    }

    /** Refuses a start at a time that the layout cannot hold, or at which its IDs would not pass those in use. */
    public void checkStart(long now, long mustExceed) {
        if (now < space.epoch()) {
            throw new SetupException("time=" + Instant.ofEpochMilli(now) + " is before the layout's epoch="
                    + layout.epoch() + ". Set the clock, or choose an earlier epoch.");
        }
        if (isOver(now)) {
            throw exhausted();
        }
        if (space.lowestId(now) < mustExceed) {
            throw new SetupException("New IDs would start at " + space.lowestId(now) + ", below mustExceed="
                    + mustExceed + ". The layout is " + layout
                    + "; choose the one that made the IDs in use, such as IdLayout.TWITTER.");
        }
    }

    /** Returns whether the time bits have run out, and warns once in the year before they do. */
    public boolean isOver(long now) {
        if (now > space.lastTime() - NOTICE_MILLIS && ending.begins(true)) {
            events.raise(
                    IdEvent.Code.LAYOUT_ENDING,
                    "The layout's time bits run out at " + layout.lastInstant() + ". Move to one with more.");
        }
        return now > space.lastTime();
    }

    public ExhaustedException exhausted() {
        return new ExhaustedException("The layout's time bits ran out at " + layout.lastInstant()
                + ". Check the clock, or move to a layout with more time bits.");
    }
}
