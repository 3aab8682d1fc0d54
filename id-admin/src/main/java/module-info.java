/** What an operator can do: read the status, manage and tune keys, and recover after a restore. */
module dev.sleet.admin {
    requires transitive dev.sleet.hybrid;
    requires static org.apache.commons.csv;
    requires static org.jspecify;

    exports dev.sleet.admin;
}
