package dev.sleet.admin;

import dev.sleet.core.internal.Region;
import dev.sleet.segment.internal.ledger.SettingsLedger;
import dev.sleet.segment.internal.store.GuardRow;
import java.time.Duration;

/**
 * The settings of the whole database, which every process reads from it.
 *
 * @param guardEnabled whether the failover guard runs; switch it off only for a database that never loses a commit
 * @param maxLostTime the longest span of commits that a failover may lose, from 1 s to an hour
 * @param region this database's index among the regions, from 0
 * @param regionCount a power of two, or 1 if there are no regions
 */
public record DatabaseSettings(boolean guardEnabled, Duration maxLostTime, int region, int regionCount) {
    /** Throws {@link IllegalArgumentException} if a setting is out of range. */
    public DatabaseSettings {
        SettingsLedger.checkMaxLostTime(maxLostTime);
        if (region != 0 || regionCount != 1) {
            SettingsLedger.checkRegion(region, regionCount);
        }
    }

    /** Returns these settings with the guard switched on or off. */
    public DatabaseSettings withGuardEnabled(boolean enabled) {
        return new DatabaseSettings(enabled, maxLostTime, region, regionCount);
    }

    /** Returns these settings with another {@code maxLostTime}. */
    public DatabaseSettings withMaxLostTime(Duration time) {
        return new DatabaseSettings(guardEnabled, time, region, regionCount);
    }

    /** Returns these settings with a region. Once stored, that can never be changed. */
    public DatabaseSettings withRegion(int index, int count) {
        SettingsLedger.checkRegion(index, count);
        return new DatabaseSettings(guardEnabled, maxLostTime, index, count);
    }

    static DatabaseSettings of(GuardRow.Settings row) {
        return new DatabaseSettings(
                row.enabled(),
                row.maxLostTime(),
                row.region().index(),
                row.region().count());
    }

    GuardRow.Settings toRow() {
        return new GuardRow.Settings(guardEnabled, maxLostTime, new Region(region, regionCount));
    }
}
