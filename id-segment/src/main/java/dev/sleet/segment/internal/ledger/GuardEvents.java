package dev.sleet.segment.internal.ledger;

import dev.sleet.core.IdEvent;
import dev.sleet.core.IdException;
import dev.sleet.core.UnavailableException;
import dev.sleet.core.internal.Durations;
import dev.sleet.core.internal.Events;
import dev.sleet.segment.GuardStatus;
import dev.sleet.segment.internal.store.GuardReading;
import dev.sleet.segment.internal.store.ServerRow;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a database's generators and allocators what the failover guard has seen and done. */
final class GuardEvents {
    private static final String KEEPS_CHANGING =
            "Either several servers take writes, which repeats IDs: point the URL at"
                    + " one. Or this is one cluster that loses no commits: run `sleet configure --guard off`.";

    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final Events.Condition keepsChanging = new Events.Condition();
    private final Events.Condition blind = new Events.Condition();

    /** The latest alarm, until its commit is answered. If that reply is lost, the look that finds its fence raises it. */
    private final AtomicReference<@Nullable Alarm> unconfirmed = new AtomicReference<>();

    private volatile boolean lacksTables;

    private record Alarm(String fenceToken, IdEvent event) {}

    /** A generator or an allocator. */
    static final class Member {
        final Events events;
        volatile Runnable dropBuffers = () -> {};

        Member(Events events) {
            this.events = events;
        }
    }

    void add(Member member) {
        members.add(member);
    }

    void remove(Member member) {
        members.remove(member);
    }

    void toEach(Consumer<Events> raise) {
        members.forEach(member -> raise.accept(member.events));
    }

    /** It is called once for each late report, so one member's failure must not cost the others their turn. */
    void dropBuffers() {
        for (Member member : members) {
            try {
                Events.runWithoutWaiting(member.dropBuffers);
            } catch (RuntimeException | Error e) {
                member.events.logFailure("A generator or allocator failed while it dropped its buffered values", e);
            }
        }
    }

    /** Keeps an alarm whose fence is about to be committed. */
    void keepAlarm(String fenceToken, IdEvent event) {
        unconfirmed.set(new Alarm(fenceToken, event));
    }

    /** Returns the kept alarm if it is this fence's. Only one caller gets it. */
    Optional<IdEvent> takeAlarm(String fenceToken) {
        Alarm kept = unconfirmed.get();
        return kept != null && kept.fenceToken().equals(fenceToken) && unconfirmed.compareAndSet(kept, null)
                ? Optional.of(kept.event())
                : Optional.empty();
    }

    /** Raises the events for what has changed between two looks at the guard's rows. */
    void announce(@Nullable GuardReading before, GuardReading found) {
        ServerRow server = found.server();
        boolean isNews =
                before == null ? found.isPaused() : !before.server().token().equals(server.token());
        takeAlarm(server.token())
                .ifPresent(alarm -> toEach(events -> events.raise(alarm.code(), alarm.subject(), alarm.message())));
        if (isNews && server.pause().changes() > 0 && !server.keepsChanging()) {
            if (server.isFenced()) {
                raise(IdEvent.Code.DATABASE_CHANGED, fenceMessage(found));
            } else {
                raise(
                        IdEvent.Code.DATABASE_RESTARTED,
                        server.pause().cause() + " Grants pause for " + Guard.PAUSE.toSeconds()
                                + " s, while running processes report what they hold.");
            }
        }
        if (keepsChanging.begins(found.isOn() && server.keepsChanging())) {
            raise(IdEvent.Code.DATABASE_KEEPS_CHANGING, pauseError(found).getMessage());
        }
        if (blind.begins(found.isOn() && found.name().parts().isEmpty())) {
            raise(
                    IdEvent.Code.FAILOVER_UNGUARDED,
                    "This account can read no part of the server's name, so the failover guard cannot tell a replica or"
                            + " a copy from the original. After a failover that loses commits, run `sleet advance`.");
        }
    }

    void announceLateness() {
        raise(
                IdEvent.Code.BUFFERS_DROPPED,
                "The database has restarted, changed or lost writes, and has granted before this process could report"
                        + " to it. So the process has dropped its buffered values, which leaves gaps.");
    }

    void announceLackOfTables(Events to) {
        lacksTables = true;
        to.raise(
                IdEvent.Code.FAILOVER_UNGUARDED,
                "This database has only leaf_alloc. The failover guard has nowhere to keep its record, so a failover that"
                        + " loses commits would repeat values. Run `sleet migrate`, and restart this process.");
    }

    GuardStatus.State stateWithoutReading() {
        return lacksTables ? GuardStatus.State.UNAVAILABLE : GuardStatus.State.NOT_CHECKED;
    }

    /** @param latest the last look at the guard's rows, which may not show the pause yet */
    static UnavailableException pauseError(@Nullable GuardReading latest) {
        ServerRow paused = latest != null && latest.isPaused() ? latest.server() : null;
        String cause = paused != null ? paused.pause().cause() : "The database has restarted, changed or lost writes.";
        if (paused != null && paused.keepsChanging()) {
            return new UnavailableException(
                    IdException.Reason.PAUSED,
                    "The database keeps changing, so the failover guard lets it grant nothing. " + cause,
                    KEEPS_CHANGING,
                    null);
        }
        return new UnavailableException(
                IdException.Reason.PAUSED,
                "The failover guard has paused grants while running processes report what they hold. " + cause,
                "Retry in " + Guard.PAUSE.toSeconds() + " s.",
                null);
    }

    private static String fenceMessage(GuardReading found) {
        ServerRow server = found.server();
        boolean wasInTime = !server.previousToken().isEmpty();
        String risk = wasInTime
                ? "Values can repeat only if a process that is gone took a key past its allowance. See DATABASE_CHANGED"
                : "If it went on granting after the loss, it may have granted values again. See LOST_WRITES";
        return server.pause().cause() + (wasInTime ? " Up to " : " At least ")
                + Durations.measured(server.fence().lostMillis())
                + " of commits may have been lost. The failover guard has fenced the database, at generation "
                + found.generation() + ": running processes report what they hold, each key skips an allowance for that"
                + " time, and claims of worker IDs are on hold. " + risk + " in docs/runbook.md.";
    }

    private void raise(IdEvent.Code code, @Nullable String message) {
        toEach(events -> events.raise(code, String.valueOf(message)));
    }
}
