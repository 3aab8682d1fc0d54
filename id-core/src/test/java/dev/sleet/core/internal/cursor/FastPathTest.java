package dev.sleet.core.internal.cursor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sleet.core.IdLayout;
import dev.sleet.core.internal.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class FastPathTest {
    private static final Instant NOW = IdLayout.DEFAULT.epoch().plus(Duration.ofDays(1));
    private static final CursorSettings SETTINGS = new CursorSettings(
            IdLayout.DEFAULT, InstantSource.fixed(NOW), Timeline.system(), Duration.ZERO, Duration.ZERO);

    /** Can be copied field by field, as Mockito does to make a spy. */
    private static final class Generator extends FastPath implements Cloneable {
        Generator() {
            super(SETTINGS);
        }

        Generator copy() throws CloneNotSupportedException {
            return (Generator) clone();
        }
    }

    @Test
    void aCopyOfAGeneratorIssuesNothingFromItsOwnWord() throws CloneNotSupportedException {
        Generator original = new Generator();
        new Cursor(original, SETTINGS, NOW.toEpochMilli()).follow(new Window(0, 0, Long.MAX_VALUE, 0, Long.MAX_VALUE));
        Generator copiedBeforeTheFirstId = original.copy();
        assertThat(original.tryNextId()).isPositive();

        assertThat(copiedBeforeTheFirstId.tryNextId()).isEqualTo(Cursor.NO_ID);
        assertThat(original.copy().tryNextId()).isEqualTo(Cursor.NO_ID);
    }

    @Test
    void itAddsNoPublicMethodToAGenerator() {
        assertThat(Generator.class.getMethods()).allMatch(method -> method.getDeclaringClass() == Object.class);
    }
}
