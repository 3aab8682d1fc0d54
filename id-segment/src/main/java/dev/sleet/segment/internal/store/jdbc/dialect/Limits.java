package dev.sleet.segment.internal.store.jdbc.dialect;

/**
 * How long a transaction may wait. The server must give up before the client does: a server goes on waiting for a lock
 * after its client has hung up, so each such timeout would leave one more session behind.
 *
 * @param lockSeconds how long the server waits for a lock of any kind
 * @param statementSeconds how long PostgreSQL runs one statement, which may wait for several locks in turn
 * @param replySeconds how long Sleet waits for a reply
 */
public record Limits(int lockSeconds, int statementSeconds, int replySeconds) {
    public static final Limits ORDINARY = new Limits(2, 3, 4);

    /** A migration waits for those that other processes are running. */
    public static final Limits MIGRATION = new Limits(30, 35, 40);

    public static final int CONNECT_SECONDS = 3;

    /** After this, the server ends a silent session, and so frees the locks of a process that froze mid-transaction. */
    public static final int SILENCE_SECONDS = 45;
}
