package dev.sleet.bench.torture;

import dev.sleet.bench.Overlaps;
import dev.sleet.core.DecodedId;
import dev.sleet.core.IdLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Checks every ID of one source, from the journals of all threads of all processes. */
final class Audit {
    private final Source source;
    private final TrueTime trueTime;
    private final LongStream.Builder firsts = LongStream.builder();
    private final LongStream.Builder lasts = LongStream.builder();
    private final TimeError overall = new TimeError();
    private final TimeError promised = new TimeError();
    private final Overlaps duplicates;
    private long single;
    private long batched;
    private long fromLane;
    private long outOfOrder;
    private String firstOutOfOrder = "";

    Audit(Source source, History history, TrueTime trueTime) throws IOException {
        this.source = source;
        this.trueTime = trueTime;
        for (Incarnation process : history.incarnations()) {
            for (int thread = 0; thread < source.threads; thread++) {
                Path journal = source.journal(process.directory(), thread);
                Journal.read(journal, new ThreadAudit(process, history));
            }
        }
        this.duplicates = Overlaps.among(firsts.build(), lasts.build());
    }

    private final class ThreadAudit implements Consumer<Run> {
        private final Incarnation process;
        private final boolean startedWell;
        private final List<Span> cutOff;
        private long highest;

        ThreadAudit(Incarnation process, History history) {
            this.process = process;
            this.startedWell = history.startedOnGoodClock(process);
            this.cutOff = history.timesCutOff(process);
        }

        @Override
        public void accept(Run run) {
            firsts.add(run.first());
            lasts.add(run.last());
            if (run.batched()) {
                batched += run.count();
            } else {
                single += run.count();
            }
            checkOrder(run);
            if (!source.isKey() && run.first() > 0) {
                checkTime(run);
            }
        }

        /** The floor starts at 0, so an ID that is not positive counts too. */
        private void checkOrder(Run run) {
            long floor = Math.max(run.floor(), highest);
            if (run.first() <= floor) {
                if (outOfOrder == 0) {
                    firstOutOfOrder = "id=" + run.first() + " after id=" + floor + " in " + process;
                }
                outOfOrder += Math.min(run.last(), floor) - run.first() + 1;
            }
            highest = Math.max(highest, run.last());
        }

        /** An ID is true to time if its time lies within its call. Consecutive IDs share one millisecond. */
        private void checkTime(Run run) {
            DecodedId id = IdLayout.DEFAULT.decode(run.first());
            fromLane += id.fromSegment() ? run.count() : 0;
            long behind = trueTime.millisAt(run.lastBegan()) - id.time().toEpochMilli();
            long ahead = id.time().toEpochMilli() - trueTime.millisAt(run.firstEnded());
            overall.add(run.count(), behind, ahead, process, run.first());
            Span calls =
                    new Span(Math.min(run.lastBegan(), run.firstEnded()), Math.max(run.lastBegan(), run.firstEnded()));
            if (Scope.promisesTrueTime(startedWell, calls, cutOff)) {
                promised.add(run.count(), behind, ahead, process, run.first());
            }
        }
    }

    Source source() {
        return source;
    }

    long single() {
        return single;
    }

    long batched() {
        return batched;
    }

    long ids() {
        return single + batched;
    }

    long fromLane() {
        return fromLane;
    }

    Overlaps duplicates() {
        return duplicates;
    }

    long outOfOrder() {
        return outOfOrder;
    }

    String firstOutOfOrder() {
        return firstOutOfOrder;
    }

    TimeError timeError() {
        return overall;
    }

    TimeError timeErrorWherePromised() {
        return promised;
    }
}
