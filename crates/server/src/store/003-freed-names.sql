-- The names that were dealt a challenge's shared seed and then freed. A mark is two bytes of a hash,
-- which are too few to tell a name. The marks of a challenge are deleted when it closes.
CREATE TABLE freed_names (
    leaderboard INTEGER NOT NULL REFERENCES leaderboards,
    mark BLOB NOT NULL,
    PRIMARY KEY (leaderboard, mark)
) STRICT, WITHOUT ROWID;
