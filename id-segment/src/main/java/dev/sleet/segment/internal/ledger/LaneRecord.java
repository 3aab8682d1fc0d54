package dev.sleet.segment.internal.ledger;

import dev.sleet.segment.internal.store.CeilingRow;
import dev.sleet.segment.internal.store.Change;
import dev.sleet.segment.internal.store.Tables;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the lane's row of {@code id_ceiling} holds. A lane needs no ceiling, because time bounds it. It needs only to
 * know how far ahead of time it has been, so that a fence can move it further than that.
 *
 * @param generation the generation whose fence the namespace has had
 * @param leadMillis how far ahead of the database's clock grants may end, if that is more than the skew; otherwise 0
 */
record LaneRecord(long generation, long leadMillis) {
    static LaneRecord of(@Nullable CeilingRow row) {
        return row == null
                ? new LaneRecord(0, 0)
                : new LaneRecord(row.generation(), row.bound().headroom());
    }

    /** Returns the record after a grant that ends this far ahead. It changes only when the lead passes a threshold. */
    LaneRecord afterGrant(long aheadMillis, long skewMillis) {
        if (aheadMillis <= skewMillis) {
            return new LaneRecord(generation, 0);
        }
        return aheadMillis <= leadMillis ? this : new LaneRecord(generation, aheadMillis + skewMillis / 2);
    }

    /** Writes this over the stored row, if it differs. */
    void write(Tables tables, String lane, @Nullable CeilingRow stored) {
        if (!equals(of(stored))) {
            CeilingRow row = new CeilingRow(
                    lane, generation, new CeilingRow.Bound(0, leadMillis, 0, 0), 0, new CeilingRow.Use(0, 0, 0));
            tables.guard().writeCeilings(List.of(new Change<>(stored, row)));
        }
    }
}
