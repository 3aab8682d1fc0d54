/** The database behind Sleet, and counters for business keys. */
module dev.sleet.segment {
    requires transitive dev.sleet.core;
    requires transitive java.sql;
    requires static org.bouncycastle.provider;
    requires static org.jspecify;
    requires com.github.benmanes.caffeine;
    requires com.zaxxer.hikari;
    requires io.github.resilience4j.circuitbreaker;
    requires io.github.resilience4j.core;
    requires io.github.resilience4j.retry;
    requires org.slf4j;

    exports dev.sleet.segment;
    exports dev.sleet.segment.internal to
            dev.sleet.hybrid,
            dev.sleet.admin;
    exports dev.sleet.segment.internal.grant to
            dev.sleet.hybrid,
            dev.sleet.admin;
    exports dev.sleet.segment.internal.ledger to
            dev.sleet.admin;
    exports dev.sleet.segment.internal.database to
            dev.sleet.spring,
            dev.sleet.hybrid,
            dev.sleet.admin;
    exports dev.sleet.segment.internal.runtime to
            dev.sleet.hybrid,
            dev.sleet.admin;
    exports dev.sleet.segment.internal.store to
            dev.sleet.admin;
    exports dev.sleet.segment.internal.template to
            dev.sleet.admin;
    exports dev.sleet.segment.internal.keys to
            dev.sleet.admin;
    exports dev.sleet.segment.internal.store.jdbc to
            dev.sleet.spring,
            dev.sleet.admin;
}
