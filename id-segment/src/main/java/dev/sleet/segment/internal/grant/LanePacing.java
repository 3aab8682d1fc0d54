package dev.sleet.segment.internal.grant;

/**
 * Keeps a whole fleet from drawing on the lane faster than time passes, with no shared state but the lane's counter.
 *
 * <p>Every grant shows the lane's <em>lead</em>: how far its counter is ahead of the clock. While the fleet wants more than
 * the lane holds, the lead grows. Each process answers by limiting itself to a <em>share</em> of the lane, which halves
 * with every sixteenth of the allowed skew that the lead gains. So the lead settles where the shares add up to one. All
 * processes see the same lead, and so take the same share. No request is refused, and a segment is used as soon as it
 * arrives. Pacing only makes it shorter, and the next request later.
 *
 * <p>A failover's fence or a bad clock can also put the lane ahead, by more than demand could. Pacing ignores such a
 * <em>push</em>. The ignored amount falls by 100 ms each second.
 *
 * <p>Pacing has two limits. Every process may take one millisecond of the lane in 500 ms, so some hundreds at full speed can
 * still outrun it; the tests go to 150. And one process whose trusted clock is several seconds fast slows the others.
 *
 * @param hasSeenGrant false until the first grant
 * @param leadMillis the lead at the latest grant
 * @param pushMillis how much of that is put down to a push
 * @param risesInARow at how many grants in a row the lead was paced and had grown
 * @param isSaturated whether demand is what keeps the lane ahead
 */
public record LanePacing(
        long skewMillis, boolean hasSeenGrant, long leadMillis, long pushMillis, int risesInARow, boolean isSaturated) {

    /** A segment is sized to last this long, so that a thousand processes stay within what one row can grant. */
    private static final int SECONDS_OF_DEMAND = 4;

    /** One process never takes more of the lane at once, so that others are not moved far ahead by it. */
    private static final long LONGEST_STEP_MILLIS = 50;

    /** A paced process asks about this often: its callers wait no longer, and the database is not flooded. */
    private static final long ROUND_MILLIS = 100;

    /** Rounds grow to this only for shares too small for one millisecond a round. It is half the default call timeout. */
    private static final long LONGEST_ROUND_MILLIS = 500;

    /** An eighth of the skew is not paced, which leaves room for bursts, head starts and slightly fast clocks. */
    private static final int FREE_LEADS_PER_SKEW = 8;

    /** So a fleet of 500 settles within three quarters of the skew. */
    private static final int HALVINGS_PER_SKEW = 16;

    /** A push shrinks at a tenth of the speed of time, so that even a saturated lane works it off. */
    private static final int PUSH_FADES_ONE_IN = 10;

    /** One rise may be a clock's doing. A lead that rises at grant after grant is demand. */
    private static final int RISES_OF_SATURATION = 2;

    public static LanePacing beforeFirstGrant(long skewMillis) {
        return new LanePacing(skewMillis, false, 0, 0, 0, false);
    }

    /** Returns the pacing for a grant at this lead, so long after the one before. */
    public LanePacing at(long newLeadMillis, long sinceLastGrantMillis) {
        long fadedMillis = Math.min(newLeadMillis, pushMillis - sinceLastGrantMillis / PUSH_FADES_ONE_IN);
        long newPushMillis = isPush(newLeadMillis) ? newLeadMillis : Math.max(0, fadedMillis);
        long demandMillis = newLeadMillis - newPushMillis;
        boolean hasRisen = hasSeenGrant && demandMillis > freeLeadMillis() && newLeadMillis > leadMillis;
        int rises = hasRisen ? risesInARow + 1 : 0;
        boolean saturated = rises >= RISES_OF_SATURATION || (isSaturated && demandMillis > freeLeadMillis() / 2);
        return new LanePacing(skewMillis, true, newLeadMillis, newPushMillis, rises, saturated);
    }

    /** Paced demand stays below three quarters of the skew, and never gains half of the skew between two grants. */
    private boolean isPush(long newLeadMillis) {
        return newLeadMillis > skewMillis * 3 / 4 && (!hasSeenGrant || newLeadMillis - leadMillis > skewMillis / 2);
    }

    /** Returns how many milliseconds of the lane this grant takes, for a process with this demand. */
    public long stepMillis(double idsPerSecond, long idsPerMilli) {
        long wanted = (long) Math.ceil(idsPerSecond * SECONDS_OF_DEMAND / idsPerMilli);
        return Math.max(1, Math.min(wanted, Math.min(LONGEST_STEP_MILLIS, Math.round(share() * ROUND_MILLIS))));
    }

    /** Returns how long to wait before the next request, after a segment of this length. */
    public long delayMillis(long grantedMillis) {
        long limitMillis = risesInARow > 0 ? LONGEST_ROUND_MILLIS : ROUND_MILLIS;
        return share() == 1 ? 0 : (long) Math.min((double) limitMillis, grantedMillis / share());
    }

    private double share() {
        long pacedMillis = Math.max(0, leadMillis - pushMillis - freeLeadMillis());
        return Math.pow(2, -(double) pacedMillis * HALVINGS_PER_SKEW / skewMillis);
    }

    private long freeLeadMillis() {
        return skewMillis / FREE_LEADS_PER_SKEW;
    }
}
