package org.apache.shardingsphere;

/** Stands in for the unchecked exceptions with which ShardingSphere's driver refuses a statement, in their package. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
        super(message);
    }
}
