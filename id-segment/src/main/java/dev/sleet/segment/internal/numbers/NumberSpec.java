package dev.sleet.segment.internal.numbers;

import dev.sleet.segment.internal.Names;
import dev.sleet.segment.internal.grant.KeyRequest;
import dev.sleet.segment.internal.grant.StepRule;
import dev.sleet.segment.internal.grant.Tuning;
import dev.sleet.segment.internal.keys.CounterRules;
import dev.sleet.segment.internal.template.NumberForm;
import dev.sleet.segment.internal.template.Secret;
import dev.sleet.segment.internal.template.Template;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a caller has asked for: a key, a template and the zone of its date.
 *
 * @param secret null unless the template is scrambled
 */
record NumberSpec(
        String key,
        Template template,
        ZoneId zone,
        @Nullable Secret secret) {
    /** Longer than most outages. A restart within it leaves a gap at the start of the following period. */
    private static final Duration LONGEST_LEAD = Duration.ofHours(2);

    /** A process in another zone shares each date's row, and may be the first to load it. */
    private static final ZoneOffset EARLIEST_ZONE = ZoneOffset.ofHours(14);

    Period periodAt(long millis) {
        return Period.at(Instant.ofEpochMilli(millis), zone, template.period());
    }

    /** Returns how long before a period begins any process may load it. */
    Duration longestLead() {
        return template.period() == ChronoUnit.HOURS ? Duration.ofHours(1) : LONGEST_LEAD;
    }

    String rowOf(Period period) {
        return Names.periodOfNumber(key, template.dateDigitsAt(period.localStart()));
    }

    CounterRules rulesOf(Period period, Tuning tuning) {
        Instant earliestUse = period.localStart().toInstant(EARLIEST_ZONE).minus(longestLead());
        long earliestUseMillis = template.date() == null ? KeyRequest.Series.UNDATED : earliestUse.toEpochMilli();
        KeyRequest.Width width = template.isScrambled()
                ? KeyRequest.Width.FIXED
                : template.width() == null ? KeyRequest.Width.NONE : KeyRequest.Width.GROWS;
        NumberForm form = new NumberForm(template.text(), zone.getId(), secret == null ? "" : secret.fingerprint());
        return new CounterRules(
                StepRule.forNumbers(tuning, template.range()),
                true,
                new KeyRequest.Series(template.range(), width, earliestUseMillis, form));
    }
}
