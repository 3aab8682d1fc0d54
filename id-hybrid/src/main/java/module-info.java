/** The generator that switches between snowflake IDs and database segments. */
module dev.sleet.hybrid {
    requires transitive dev.sleet.segment;
    requires static micrometer.core;
    requires static org.jspecify;

    exports dev.sleet.hybrid;
    exports dev.sleet.metrics;
}
