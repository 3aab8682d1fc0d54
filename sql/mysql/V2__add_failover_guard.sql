-- The failover guard's tables for MySQL 8 and MariaDB. Safe to run again.
-- It only adds tables, so Sleet 0.1.0 goes on working. Every time is in Unix milliseconds.

-- For each counter in id_segment, a bound that is written well before it is needed, so that a replica has it.
-- After a failover, the counter jumps to it. Sleet keeps these rows: never edit or delete one.
CREATE TABLE IF NOT EXISTS id_ceiling (
    name VARCHAR(129) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    -- The generation in which the counter last granted.
    generation BIGINT NOT NULL,
    ceiling_value BIGINT NOT NULL,
    -- How far above the counter the ceiling was put. For a segment lane, how many ms it may be ahead of the clock.
    headroom BIGINT NOT NULL,
    raised_at BIGINT NOT NULL,
    -- An earlier ceiling, which is the limit for grants until ceiling_value is max_lost_ms old.
    safe_value BIGINT NOT NULL,
    -- Until this time, the counter is above what a replica is sure to have.
    uncovered_until BIGINT NOT NULL,
    -- Recent use: the counter was at window_value at window_start, and rose by earlier_use in the window before.
    window_start BIGINT NOT NULL,
    window_value BIGINT NOT NULL,
    earlier_use BIGINT NOT NULL,
    PRIMARY KEY (name)
) ENGINE = InnoDB;

-- One row: the server that last granted, and the settings of the whole database.
CREATE TABLE IF NOT EXISTS id_guard (
    id INTEGER NOT NULL,
    -- NULL until the first use. A transaction that finds itself on another server raises the generation.
    server_identity VARCHAR(400) CHARACTER SET ascii COLLATE ascii_bin,
    generation BIGINT NOT NULL DEFAULT 0,
    -- When the generation was last raised.
    fenced_at BIGINT NOT NULL DEFAULT 0,
    -- The last three changes of server, the latest first.
    changed_at_1 BIGINT NOT NULL DEFAULT 0,
    changed_at_2 BIGINT NOT NULL DEFAULT 0,
    changed_at_3 BIGINT NOT NULL DEFAULT 0,
    -- 0 switches the guard off, for a database that is known to lose nothing.
    enabled INTEGER NOT NULL DEFAULT 1,
    -- The longest span of commits that a failover may lose.
    max_lost_ms BIGINT NOT NULL DEFAULT 60000,
    -- Set once, by assignRegion. A count of 1 means that there are no regions.
    region_index INTEGER NOT NULL DEFAULT 0,
    region_count INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (id),
    CHECK (id = 1),
    CHECK (enabled IN (0, 1)),
    CHECK (max_lost_ms BETWEEN 1000 AND 3600000),
    CHECK (region_index >= 0 AND region_index < region_count)
) ENGINE = InnoDB;

INSERT IGNORE INTO id_guard (id) VALUES (1);

-- Each key that exists gets its first ceiling now, so that it is covered before its next grant. The headroom is a
-- million or 100 minimum steps, and at most a tenth of what is left below the key's maximum.
INSERT IGNORE INTO id_ceiling (name, generation, ceiling_value, headroom, raised_at, safe_value, uncovered_until,
    window_start, window_value, earlier_use)
SELECT k.name, g.generation, k.next_value + k.headroom, k.headroom, 0, k.next_value + k.headroom, 0, 0, k.next_value, 0
FROM id_guard g, (
    SELECT name, next_value,
        LEAST(GREATEST(1000000, 100 * COALESCE(min_step, 0)),
            (COALESCE(max_value, 9223372036854775806) - next_value) DIV 10) AS headroom
    FROM id_segment
) k
WHERE k.headroom > 0 AND k.name NOT LIKE '@%';

INSERT IGNORE INTO id_schema (version, oldest_reader) VALUES (2, 1);
