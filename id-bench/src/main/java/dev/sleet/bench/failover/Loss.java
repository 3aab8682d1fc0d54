package dev.sleet.bench.failover;

/** A way in which a database loses its latest commits. */
enum Loss {
    /** The primary is killed, and a replica that has fallen behind is promoted. */
    REPLICA,
    /** An earlier dump is restored into the running server, under its clients. */
    DUMP,
    /** The server is killed, and an earlier copy of its disk is started on another port. */
    COPY,
    /** The server is killed, and started again on an earlier copy of its disk. */
    SNAPSHOT;

    Topology start(Product product) {
        return switch (this) {
            case REPLICA -> new Topology.Replica(product.startPair());
            case DUMP -> new Topology.Dump(product.start());
            case COPY -> new Topology.Disk(product.start(), product.start());
            case SNAPSHOT -> {
                var server = product.start();
                yield new Topology.Disk(server, server);
            }
        };
    }

    /**
     * Returns whether the database afterwards looks just like the original. The promise then rests on the reports of the
     * holders, so they all have to survive. PostgreSQL's name has no port in it.
     */
    boolean needsSurvivors(Product product) {
        return this == SNAPSHOT || (this == COPY && product == Product.POSTGRESQL);
    }
}
