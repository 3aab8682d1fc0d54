package dev.sleet.segment.internal.template;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;

/**
 * How a process turns a number's counter into text. The database remembers each form that a key has had.
 *
 * @param template as {@link Template#text()} spells it
 * @param zone the ID of the date's zone. It has no bearing on repeats, and tells an operator which period is current
 * @param fingerprint that of the secret, or empty if the template is not scrambled
 */
public record NumberForm(String template, String zone, String fingerprint) {

    /** Returns the digits that name the period which holds this moment. With no date, there are none. */
    public String dateDigitsAt(long millis) {
        return Template.parse(template)
                .dateDigitsAt(LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneId.of(zone)));
    }
}
