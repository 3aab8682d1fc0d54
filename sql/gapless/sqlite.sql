-- The table of GaplessNumbers for SQLite. Safe to run again.
-- It belongs in the application's own database, beside the rows that hold the numbers.

-- A series has a row named by its key, such as invoice, and a counter for each period, such as invoice#2026.
CREATE TABLE IF NOT EXISTS id_gapless (
    name TEXT NOT NULL,
    -- In a counter, the first value that has not been issued. It is 0 in every other row.
    next_value INTEGER NOT NULL,
    -- In a series' row, each template that it has had, one to a line. All but plain ASCII is percent-encoded.
    templates TEXT,
    PRIMARY KEY (name)
);
