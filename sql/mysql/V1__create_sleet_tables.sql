-- Sleet's tables for MySQL 8 and MariaDB. Safe to run again.
-- Every time is in Unix milliseconds, so no time zone can change it.

-- One ID space. Its layout is stored on first use, and a process with another refuses to start.
CREATE TABLE IF NOT EXISTS id_namespace (
    name VARCHAR(128) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    epoch_ms BIGINT NOT NULL,
    time_bits INTEGER NOT NULL,
    worker_bits INTEGER NOT NULL,
    sequence_bits INTEGER NOT NULL,
    lane_workers INTEGER NOT NULL,
    -- No worker ID is claimed until this time is past. Raised after the database has lost writes.
    held_until BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (name)
) ENGINE = InnoDB;

-- Leases of worker IDs. A row appears at its first claim. Never delete one or lower reserved_until.
CREATE TABLE IF NOT EXISTS id_worker (
    namespace VARCHAR(128) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    worker_id INTEGER NOT NULL,
    -- Random for each claim, and NULL once released. Only the owner of the token may renew or release.
    token VARCHAR(36) CHARACTER SET ascii COLLATE ascii_bin,
    -- The host and process of the latest claim, for people to read.
    holder VARCHAR(128) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    -- The holder owns this worker's IDs for the milliseconds (reserved_from, reserved_until].
    reserved_from BIGINT NOT NULL,
    reserved_until BIGINT NOT NULL,
    -- The holder's time at its latest renewal or release. A new process starts above the highest.
    last_seen BIGINT NOT NULL,
    -- The holder's wall clock minus the database's clock.
    skew_ms BIGINT NOT NULL,
    PRIMARY KEY (namespace, worker_id),
    CHECK (worker_id >= 0)
) ENGINE = InnoDB;

-- Counters: one for each business key, and one named @<namespace> for each segment lane.
CREATE TABLE IF NOT EXISTS id_segment (
    name VARCHAR(129) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    -- The first value that has not been granted. Never lower it.
    next_value BIGINT NOT NULL,
    -- Where set, these replace the allocator's settings for this key.
    min_step BIGINT,
    max_step BIGINT,
    prefetch_at DOUBLE,
    lifetime_ms BIGINT,
    -- Where set, the highest value that may be granted.
    max_value BIGINT,
    PRIMARY KEY (name),
    CHECK (next_value >= 0),
    CHECK (min_step BETWEEN 1 AND 1000000000000),
    CHECK (max_step BETWEEN 1 AND 1000000000000),
    CHECK (min_step <= max_step),
    CHECK (prefetch_at > 0 AND prefetch_at < 1),
    CHECK (lifetime_ms BETWEEN 1 AND 2592000000),
    CHECK (max_value >= 1)
) ENGINE = InnoDB;

-- One row for each migration that has run, written last.
CREATE TABLE IF NOT EXISTS id_schema (
    version INTEGER NOT NULL,
    -- Code written for an older schema than this refuses to start. A migration that only adds leaves it as it was.
    oldest_reader INTEGER NOT NULL,
    PRIMARY KEY (version)
) ENGINE = InnoDB;

INSERT IGNORE INTO id_schema (version, oldest_reader) VALUES (1, 1);
