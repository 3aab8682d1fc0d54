/** ID layouts, text forms, errors and the snowflake generator with a fixed worker ID. */
module dev.sleet.core {
    requires static org.jspecify;

    exports dev.sleet.core;
    exports dev.sleet.core.internal to
            dev.sleet.admin,
            dev.sleet.segment,
            dev.sleet.hybrid;
    exports dev.sleet.core.internal.cursor to
            dev.sleet.hybrid;
}
