-- What Sleet remembers of servers, leases and numbers, for PostgreSQL. Safe to run again.
-- It only adds tables, so Sleet 0.2.0 goes on working. Every time is in Unix milliseconds.
-- Sleet keeps these rows: never edit or delete one.

-- One row for each time that the server restarted, changed or lost writes. The row with the highest id is the present one.
CREATE TABLE IF NOT EXISTS id_server (
    id BIGINT NOT NULL,
    -- Random. A process that finds another token than it last saw reports what it holds.
    token VARCHAR(32) COLLATE "C" NOT NULL DEFAULT '',
    -- The token under which the database last granted before this one. Empty if its grants cannot be trusted.
    previous_token VARCHAR(32) COLLATE "C" NOT NULL DEFAULT '',
    -- The parts of the server's name, as part=value;part=value.
    name VARCHAR(2000) COLLATE "C" NOT NULL DEFAULT '',
    -- A checksum of the server and its start, or one for each member of a cluster.
    starts VARCHAR(2000) COLLATE "C" NOT NULL DEFAULT '',
    -- 0 if a crash of this server can lose commits.
    durable INTEGER NOT NULL DEFAULT 1,
    last_used_at BIGINT NOT NULL DEFAULT 0,
    -- When the pause began, or 0 once it is over. Nothing is granted during a pause.
    paused_at BIGINT NOT NULL DEFAULT 0,
    -- How many changes the pause has seen, and the latest of them in words.
    changes BIGINT NOT NULL DEFAULT 0,
    cause VARCHAR(1000) COLLATE "C" NOT NULL DEFAULT '',
    -- Copies of two columns of id_guard. If they differ, Sleet 0.2.0 has seen a change.
    server_identity VARCHAR(400) COLLATE "C" NOT NULL DEFAULT '',
    generation BIGINT NOT NULL DEFAULT 0,
    -- When the database was fenced, or 0 if it only restarted.
    fenced_at BIGINT NOT NULL DEFAULT 0,
    -- The span of commits that may have been lost.
    lost_ms BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (id)
);

INSERT INTO id_server (id) VALUES (1) ON CONFLICT DO NOTHING;

-- The longest leaseHorizon and maxClockSkew in each namespace, which tell a fence how far lost grants can reach.
CREATE TABLE IF NOT EXISTS id_horizon (
    namespace VARCHAR(128) COLLATE "C" NOT NULL,
    horizon_ms BIGINT NOT NULL,
    skew_ms BIGINT NOT NULL,
    raised_at BIGINT NOT NULL,
    -- The limits for grants until the two above are max_lost_ms old.
    safe_horizon_ms BIGINT NOT NULL,
    safe_skew_ms BIGINT NOT NULL,
    -- When a process with the longest horizon was last seen, to the hour.
    last_used_at BIGINT NOT NULL,
    PRIMARY KEY (namespace)
);

-- Each template that a number has had. A new one is refused if it could print the same text as one of these.
CREATE TABLE IF NOT EXISTS id_number (
    name VARCHAR(128) COLLATE "C" NOT NULL,
    -- Counts the number's rows from 1.
    ordinal INTEGER NOT NULL,
    -- All but plain ASCII is percent-encoded.
    template VARCHAR(1000) COLLATE "C" NOT NULL,
    zone VARCHAR(100) COLLATE "C" NOT NULL,
    -- Tells one secret from another, and does not reveal it. Empty unless the template is scrambled.
    fingerprint VARCHAR(16) COLLATE "C" NOT NULL,
    PRIMARY KEY (name, ordinal)
);

INSERT INTO id_schema (version, oldest_reader) VALUES (3, 1) ON CONFLICT DO NOTHING;
