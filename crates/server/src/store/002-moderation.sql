ALTER TABLE players ADD banned INTEGER NOT NULL DEFAULT 0;

-- Names that no visitor may claim.
CREATE TABLE reserved_names (
    name TEXT PRIMARY KEY,
    looks TEXT NOT NULL,
    looks_lower TEXT NOT NULL
) STRICT;

-- Whether visitors may enter a challenge.
ALTER TABLE leaderboards ADD visitors INTEGER NOT NULL DEFAULT 1;
-- Set once it is no longer known who has played the shared seed.
ALTER TABLE leaderboards ADD seed_retired INTEGER NOT NULL DEFAULT 0;

-- Why an attempt will never have an entry.
ALTER TABLE attempts ADD closed TEXT;
DROP INDEX open_attempts;
CREATE INDEX open_attempts ON attempts (player, expires_at) WHERE entry IS NULL AND closed IS NULL;
DROP INDEX attempts_by_request;
CREATE UNIQUE INDEX attempts_by_request ON attempts (player, request_id);

-- The last request, if it had several moves, and what became of each: JSON, for its repeats.
ALTER TABLE games ADD last_batch TEXT;

-- The operator's reason, while the entry is hidden.
ALTER TABLE entries ADD hidden TEXT;
CREATE INDEX hidden_entries ON entries (id) WHERE hidden IS NOT NULL;
-- For a game on a shared seed, when that may be told.
ALTER TABLE entries ADD sealed_until INTEGER;
UPDATE entries SET sealed_until = closes_at
    FROM leaderboards WHERE leaderboards.id = leaderboard AND shared_seed IS NOT NULL;

ALTER TABLE audits ADD cleared INTEGER NOT NULL DEFAULT 0;

-- Each player's count of attempts on a leaderboard.
CREATE TABLE tallies (
    player INTEGER NOT NULL REFERENCES players,
    leaderboard INTEGER NOT NULL REFERENCES leaderboards,
    attempts INTEGER NOT NULL,
    PRIMARY KEY (player, leaderboard)
) STRICT, WITHOUT ROWID;
INSERT INTO tallies SELECT player, leaderboard, attempts FROM standings ORDER BY 1, 2;
DROP TABLE standings;

-- Each player's best entry that is on show: of all time, and of each day, week and month.
CREATE TABLE places (
    player INTEGER NOT NULL,
    leaderboard INTEGER NOT NULL,
    period INTEGER NOT NULL,
    -- Minus the score, so that one ascending range of the index is a page.
    minus_score INTEGER NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (player, leaderboard, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX ranking ON places (leaderboard, period, minus_score, entry);

-- How many places are in each band of 64 points, so that a rank need not count every row above it.
CREATE TABLE bands (
    leaderboard INTEGER NOT NULL,
    period INTEGER NOT NULL,
    band INTEGER NOT NULL,
    places INTEGER NOT NULL,
    PRIMARY KEY (leaderboard, period, band)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER place_added AFTER INSERT ON places BEGIN
    INSERT INTO bands VALUES (new.leaderboard, new.period, new.minus_score >> 6, 1)
        ON CONFLICT DO UPDATE SET places = places + 1;
END;
CREATE TRIGGER place_removed AFTER DELETE ON places BEGIN
    UPDATE bands SET places = places - 1
        WHERE (leaderboard, period, band) = (old.leaderboard, old.period, old.minus_score >> 6);
END;
CREATE TRIGGER place_moved AFTER UPDATE ON places BEGIN
    UPDATE bands SET places = places - 1
        WHERE (leaderboard, period, band) = (old.leaderboard, old.period, old.minus_score >> 6);
    INSERT INTO bands VALUES (new.leaderboard, new.period, new.minus_score >> 6, 1)
        ON CONFLICT DO UPDATE SET places = places + 1;
END;

-- What operators did.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    -- The name of a token, or `key`.
    operator TEXT NOT NULL,
    action TEXT NOT NULL,
    player INTEGER REFERENCES players,
    entry INTEGER,
    -- A challenge, a token, a reserved name or a player's former name.
    subject TEXT,
    reason TEXT
) STRICT;

CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    -- The SHA-256 of the token.
    hash BLOB NOT NULL UNIQUE,
    created_at INTEGER NOT NULL
) STRICT;

-- The public half of each key that the server has run with.
CREATE TABLE fingerprints (referee_key TEXT PRIMARY KEY) STRICT;

-- What the health check writes.
CREATE TABLE probe (id INTEGER PRIMARY KEY, filler BLOB NOT NULL) STRICT;
