-- Times are seconds since 1970 in UTC.

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- What the name looks like as written, and in lower case.
    looks TEXT NOT NULL,
    looks_lower TEXT NOT NULL,
    -- The SHA-256 of a visitor's player key; null for the operator's own users.
    key_hash BLOB UNIQUE
) STRICT;
CREATE INDEX players_by_looks ON players (looks);
CREATE INDEX players_by_looks_lower ON players (looks_lower);

-- A challenge is a leaderboard with a name and a time window.
CREATE TABLE leaderboards (
    id INTEGER PRIMARY KEY,
    mode TEXT NOT NULL,
    rules TEXT NOT NULL,
    size TEXT NOT NULL,
    four_percent INTEGER NOT NULL,
    challenge TEXT UNIQUE,
    opens_at INTEGER,
    closes_at INTEGER,
    max_attempts INTEGER,
    shared_seed TEXT
) STRICT;
CREATE UNIQUE INDEX leaderboards_by_rules ON leaderboards (mode, rules, size, four_percent)
    WHERE challenge IS NULL;
CREATE INDEX challenges_by_close ON leaderboards (closes_at) WHERE challenge IS NOT NULL;

-- A ticket that was issued, or a refereed game that was started.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    -- The id of the ticket or the game, as clients know it.
    handle TEXT NOT NULL UNIQUE,
    leaderboard INTEGER NOT NULL REFERENCES leaderboards,
    player INTEGER NOT NULL REFERENCES players,
    request_id TEXT,
    seed TEXT NOT NULL,
    issued_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    -- Set once, and kept if the entry is removed.
    entry INTEGER
) STRICT;
CREATE UNIQUE INDEX attempts_by_request ON attempts (player, request_id) WHERE request_id IS NOT NULL;
CREATE INDEX open_attempts ON attempts (player, expires_at) WHERE entry IS NULL;

-- Where a refereed game stands, so that a move need not replay those before it.
CREATE TABLE games (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    moves INTEGER NOT NULL,
    score INTEGER NOT NULL,
    -- An exponent for each cell in reading order.
    board BLOB NOT NULL,
    over INTEGER NOT NULL,
    last_direction INTEGER,
    last_spawn_cell INTEGER,
    -- Null once the game is finished.
    due_at INTEGER
) STRICT;
CREATE INDEX games_by_due ON games (due_at) WHERE due_at IS NOT NULL;

-- The moves of open refereed games.
CREATE TABLE moves (
    attempt INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL,
    direction INTEGER NOT NULL,
    PRIMARY KEY (attempt, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    leaderboard INTEGER NOT NULL REFERENCES leaderboards,
    player INTEGER NOT NULL REFERENCES players,
    game_id TEXT NOT NULL,
    score INTEGER NOT NULL,
    moves INTEGER NOT NULL,
    board BLOB NOT NULL,
    over INTEGER NOT NULL,
    issued_at INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    -- The binary format, with its ticket and receipt.
    replay BLOB NOT NULL
) STRICT;
CREATE INDEX entries_by_player ON entries (player, leaderboard, score DESC);

-- The luck audit of each entry, which runs after the entry is stored, in order of id.
CREATE TABLE audits (
    entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    flagged INTEGER NOT NULL,
    luck TEXT NOT NULL
) STRICT;
CREATE INDEX flagged_audits ON audits (entry) WHERE flagged;

-- Each player's count of attempts and best entry on a leaderboard.
CREATE TABLE standings (
    leaderboard INTEGER NOT NULL REFERENCES leaderboards,
    player INTEGER NOT NULL REFERENCES players,
    attempts INTEGER NOT NULL,
    -- Minus the best score, so that one ascending range of the index is a page.
    minus_score INTEGER,
    entry INTEGER,
    PRIMARY KEY (leaderboard, player)
) STRICT, WITHOUT ROWID;
CREATE INDEX ranking ON standings (leaderboard, minus_score, entry) WHERE entry IS NOT NULL;
