package dev.sleet.core.internal.cursor;

import dev.sleet.core.ExhaustedException;
import dev.sleet.core.IdEvent;
import dev.sleet.core.IdLayout;
import dev.sleet.core.SetupException;
import dev.sleet.core.internal.Events;
import dev.sleet.core.internal.IdSpace;
import java.time.Duration;
import java.time.Instant;

/** Keeps a generator within the years that its layout can hold. */
public final class Lifespan {
    private static final long NOTICE_MILLIS = Duration.ofDays(365).toMillis();

    private final IdLayout layout;
    private final IdSpace space;
    private final String subject;
    private final Events events;
    private final Events.Condition ending = new Events.Condition();

    /** The subject names the generator in the warning, as {@link IdEvent#subject()} does. */
    public Lifespan(IdLayout layout, String subject, Events events) {
        this.subject = subject;
        this.layout = layout;
        this.space = new IdSpace(layout);
        this.events = events;
    }

    /** Refuses a start at a time that the layout cannot hold, or at which its IDs would not pass those in use. */
    public void checkStart(long nowMillis, long mustExceed) {
        if (nowMillis < space.epoch()) {
            throw new SetupException("time=" + Instant.ofEpochMilli(nowMillis) + " is before the layout's epoch="
                    + layout.epoch() + ". Set the clock, or choose an earlier epoch.");
        }
        warnIfEndingSoon(nowMillis);
        if (isOver(nowMillis)) {
            throw exhausted();
        }
        if (space.lowestId(nowMillis) < mustExceed) {
            throw new SetupException("New IDs would start at " + space.lowestId(nowMillis) + ", below mustExceed="
                    + mustExceed + ". The layout is " + layout
                    + "; choose the one that made the IDs in use, such as IdLayout.TWITTER.");
        }
    }

    public boolean isOver(long nowMillis) {
        return nowMillis > space.lastTime();
    }

    /** Warns once in the year before the time bits run out. */
    public void warnIfEndingSoon(long nowMillis) {
        if (nowMillis > noticeAfterMillis() && ending.begins(true)) {
            events.raise(
                    IdEvent.Code.LAYOUT_ENDING,
                    subject,
                    "The layout's time bits run out at " + layout.lastInstant() + ". Move to one with more.");
        }
    }

    long noticeAfterMillis() {
        return space.lastTime() - NOTICE_MILLIS;
    }

    boolean hasWarned() {
        return ending.holds();
    }

    public ExhaustedException exhausted() {
        return new ExhaustedException("The layout's time bits ran out at " + layout.lastInstant()
                + ". Check the clock, or move to a layout with more time bits.");
    }
}
