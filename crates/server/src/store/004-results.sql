-- Whether programs may play in a challenge, and how many seconds its games and tickets last.
ALTER TABLE leaderboards ADD bots INTEGER NOT NULL DEFAULT 0;
ALTER TABLE leaderboards ADD expires_in INTEGER;
CREATE INDEX tallies_by_leaderboard ON tallies (leaderboard);

-- When the server received the move.
ALTER TABLE moves ADD at INTEGER;
-- The moves a second of the game's fastest stretch, if no person plays that fast.
ALTER TABLE entries ADD inhuman_pace REAL;

-- A removed entry is also hidden. It is kept for its player and for the results of its challenge.
ALTER TABLE entries ADD removed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX entries_by_leaderboard ON entries (leaderboard);
-- Earlier reasons were written for operators alone, and stay with them.
ALTER TABLE entries ADD public_reason TEXT;
ALTER TABLE players ADD public_reason TEXT;

-- Outside a challenge, a refereed game becomes an attempt with its first move.
UPDATE tallies SET attempts = tallies.attempts - unplayed.count
    FROM (
        SELECT player, leaderboard, count(*) AS count FROM games
        JOIN attempts ON attempts.id = attempt JOIN leaderboards ON leaderboards.id = leaderboard
        WHERE moves = 0 AND challenge IS NULL GROUP BY player, leaderboard
    ) AS unplayed
    WHERE (tallies.player, tallies.leaderboard) = (unplayed.player, unplayed.leaderboard);
