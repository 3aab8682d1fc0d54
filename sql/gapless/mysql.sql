-- The table of GaplessNumbers for MySQL 8 and MariaDB. Safe to run again.
-- It belongs in the application's own database, beside the rows that hold the numbers.

-- A series has a row named by its key, such as invoice, and a counter for each period, such as invoice#2026.
CREATE TABLE IF NOT EXISTS id_gapless (
    name VARCHAR(128) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
    -- In a counter, the first value that has not been issued. It is 0 in every other row.
    next_value BIGINT NOT NULL,
    -- In a series' row, each template that it has had, one to a line. All but plain ASCII is percent-encoded.
    templates TEXT CHARACTER SET ascii,
    PRIMARY KEY (name)
) ENGINE = InnoDB;

-- The rows @0 to @999 are only ever locked, each for the series whose key hashes to it. Keep them: without them,
-- callers that wait for a new series deadlock if its first transaction rolls back.
INSERT IGNORE INTO id_gapless (name, next_value)
WITH digits AS (
    SELECT 0 AS d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4
    UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9
)
SELECT CONCAT('@', 100 * a.d + 10 * b.d + c.d), 0 FROM digits a, digits b, digits c ORDER BY 1;
