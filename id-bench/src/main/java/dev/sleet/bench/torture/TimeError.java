package dev.sleet.bench.torture;

/** The worst distance between the time in an ID and the true time of its call, in milliseconds. */
final class TimeError {
    private long ids;
    private long behind;
    private long ahead;
    private String worstAt = "";

    /** Takes in IDs that were this far behind and ahead; either figure is negative if they were not. */
    void add(int count, long millisBehind, long millisAhead, Incarnation process, long id) {
        ids += count;
        if (Math.max(millisBehind, millisAhead) > worst()) {
            worstAt = "id=" + id + " of " + process;
        }
        behind = Math.max(behind, millisBehind);
        ahead = Math.max(ahead, millisAhead);
    }

    long ids() {
        return ids;
    }

    long behind() {
        return behind;
    }

    long ahead() {
        return ahead;
    }

    long worst() {
        return Math.max(behind, ahead);
    }

    String worstAt() {
        return worstAt;
    }
}
