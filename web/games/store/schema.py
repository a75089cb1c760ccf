"""The tables of the database, version by version."""

import sqlite3

# A database's user_version says how many of these it has had. Add to the list; never change an entry.
MIGRATIONS = [
    """
    CREATE TABLE games (
        id TEXT PRIMARY KEY,
        started TEXT NOT NULL,
        players TEXT NOT NULL,
        variant TEXT NOT NULL,
        first INTEGER NOT NULL,
        coach INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE events (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        version INTEGER NOT NULL,
        event TEXT NOT NULL,
        PRIMARY KEY (game, version)
    ) WITHOUT ROWID;
    CREATE TABLE photos (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        turn INTEGER NOT NULL,
        jpeg BLOB NOT NULL,
        PRIMARY KEY (game, turn)
    );
    """,
    """
    ALTER TABLE games ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE log (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        version INTEGER NOT NULL,
        wrote INTEGER NOT NULL,
        change TEXT NOT NULL,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID;

    -- The ids of the actions that have had their effect, so that none has it twice.
    CREATE TABLE actions (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        id TEXT NOT NULL,
        PRIMARY KEY (game, id)
    ) WITHOUT ROWID;
    ALTER TABLE games ADD COLUMN action TEXT;
    CREATE INDEX games_by_action ON games (action) WHERE action IS NOT NULL;

    -- How many events were saved, so that the loss of the last ones shows.
    ALTER TABLE games ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
    UPDATE games SET version = (SELECT count(*) FROM events WHERE game = games.id);

    -- The game with the highest number is the current one. An imported game has none.
    ALTER TABLE games ADD COLUMN taken_up INTEGER;
    UPDATE games SET taken_up = rowid;
    CREATE INDEX games_taken_up ON games (taken_up);

    -- The rest follows from the events. A game whose outcome is NULL has yet to be played through.
    ALTER TABLE games ADD COLUMN outcome TEXT;
    ALTER TABLE games ADD COLUMN damaged INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX games_listed ON games (damaged, started);
    CREATE INDEX games_unplayed ON games (id) WHERE outcome IS NULL;
    CREATE TABLE results (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        player TEXT NOT NULL,
        name TEXT NOT NULL,
        started TEXT NOT NULL,
        total INTEGER NOT NULL,
        won INTEGER NOT NULL,
        qwirkles INTEGER NOT NULL,
        best_turn INTEGER NOT NULL
    );
    CREATE INDEX results_of_game ON results (game);
    CREATE INDEX results_latest ON results (player, started);
    CREATE INDEX results_best ON results (player, best_turn);
    CREATE TABLE standings (
        player TEXT PRIMARY KEY,
        games INTEGER NOT NULL,
        wins INTEGER NOT NULL,
        points INTEGER NOT NULL,
        qwirkles INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TRIGGER result_added AFTER INSERT ON results BEGIN
        INSERT INTO standings VALUES (new.player, 1, new.won, new.total, new.qwirkles)
        ON CONFLICT (player) DO UPDATE SET games = games + 1, wins = wins + new.won,
            points = points + new.total, qwirkles = qwirkles + new.qwirkles;
    END;
    CREATE TRIGGER result_removed AFTER DELETE ON results BEGIN
        UPDATE standings SET games = games - 1, wins = wins - old.won,
            points = points - old.total, qwirkles = qwirkles - old.qwirkles WHERE player = old.player;
        DELETE FROM standings WHERE player = old.player AND games = 0;
    END;
    """,
    """
    ALTER TABLE games ADD COLUMN rules TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE games ADD COLUMN note TEXT NOT NULL DEFAULT '';
    ALTER TABLE games ADD COLUMN turn_time INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE profiles (player TEXT PRIMARY KEY, profile TEXT NOT NULL);

    -- The number that a player who counts for themselves has said for a turn. NULL if they only looked.
    CREATE TABLE counted (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        turn INTEGER NOT NULL,
        said INTEGER,
        PRIMARY KEY (game, turn)
    );

    -- A result's total is without its head start. `at` orders results: by time, then by their games' rowids.
    CREATE TABLE kept AS SELECT results.*, variant, printf('%s %012d', games.started, games.rowid) AS at
        FROM results JOIN games ON id = game ORDER BY at, results.rowid;
    DELETE FROM results;
    ALTER TABLE results ADD COLUMN variant TEXT;
    ALTER TABLE results ADD COLUMN at TEXT;
    ALTER TABLE results ADD COLUMN head_start INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE results ADD COLUMN to_target INTEGER NOT NULL DEFAULT 0;
    DROP INDEX results_latest;
    CREATE INDEX results_in_order ON results (player, at);
    CREATE INDEX results_by_total ON results (variant, total DESC, at, player) WHERE NOT to_target;
    CREATE INDEX results_by_best_turn ON results (variant, best_turn DESC, at, player);
    CREATE INDEX results_by_qwirkles ON results (variant, qwirkles DESC, at, player);

    -- The wins in a row since each game that a player did not win, and since '', which is before them all.
    CREATE TABLE streaks (
        player TEXT NOT NULL,
        since TEXT NOT NULL,
        wins INTEGER NOT NULL,
        PRIMARY KEY (player, since)
    ) WITHOUT ROWID;
    CREATE INDEX streaks_longest ON streaks (wins DESC, since);
    CREATE TRIGGER streak_added AFTER INSERT ON results BEGIN
        INSERT OR IGNORE INTO streaks VALUES (new.player, '', 0);
        INSERT INTO streaks SELECT new.player, new.at, (
            SELECT count(*) FROM results WHERE player = new.player AND at > new.at AND at < coalesce(
                (SELECT min(since) FROM streaks WHERE player = new.player AND since > new.at), '~')
        ) WHERE NOT new.won;
        UPDATE streaks SET wins = wins + new.won
            - coalesce((SELECT wins FROM streaks WHERE player = new.player AND since = new.at), 0)
        WHERE player = new.player
            AND since = (SELECT max(since) FROM streaks WHERE player = new.player AND since < new.at);
    END;
    CREATE TRIGGER streak_removed AFTER DELETE ON results BEGIN
        UPDATE streaks SET wins = wins - old.won
            + coalesce((SELECT wins FROM streaks WHERE player = old.player AND since = old.at), 0)
        WHERE player = old.player
            AND since = (SELECT max(since) FROM streaks WHERE player = old.player AND since < old.at);
        DELETE FROM streaks WHERE player = old.player AND since = old.at;
        DELETE FROM streaks WHERE player = old.player AND since = ''
            AND NOT EXISTS (SELECT 1 FROM results WHERE player = old.player);
    END;
    INSERT INTO results SELECT *, 0, 0 FROM kept ORDER BY rowid;
    DROP TABLE kept;
    """,
    # From this version on, events may change the seats.
    """
    -- The pictures of the tiles that the camera asks about, by their cells.
    CREATE TABLE tile_pictures (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        x INTEGER NOT NULL,
        y INTEGER NOT NULL,
        jpeg BLOB NOT NULL,
        PRIMARY KEY (game, x, y)
    );
    """,
    """
    -- Of a game's setup and events. It is NULL until `checking.py` has seen a game of an earlier version.
    ALTER TABLE games ADD COLUMN checksum INTEGER;

    -- The turn that ended the game, while it waits to be counted. Until then the game has no results.
    ALTER TABLE games ADD COLUMN awaited INTEGER;

    -- Where an import met two photos, logs or counts for one thing: the one that is not in use, as a file.
    CREATE TABLE set_aside (
        game TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
        name TEXT NOT NULL,
        content BLOB NOT NULL,
        PRIMARY KEY (game, name)
    );

    -- What a player chose in another copy, where that differs from their profile here.
    CREATE TABLE other_profiles (player TEXT NOT NULL, profile TEXT NOT NULL, PRIMARY KEY (player, profile));
    """,
    """
    -- Standings and streaks are queries on the results.
    DROP TRIGGER result_added;
    DROP TRIGGER result_removed;
    DROP TRIGGER streak_added;
    DROP TRIGGER streak_removed;
    DROP TABLE standings;
    DROP TABLE streaks;
    DROP INDEX results_best;
    DROP INDEX results_in_order;
    DROP INDEX games_unplayed;
    CREATE INDEX results_of_player ON results (player, at, won, total, qwirkles, best_turn);

    -- An outcome is plain JSON. That of a game without a checksum keeps its own, for `checking.py`.
    UPDATE games SET outcome = substr(outcome, 9) WHERE checksum IS NOT NULL;
    """,
    """
    -- From this version on, events may change the head starts and the target.
    """,
    """
    -- Two may share a seat. Each of the two has a result, which names the other `player`.
    ALTER TABLE results ADD COLUMN partner TEXT NOT NULL DEFAULT '';

    -- For a span of dates, since the day of a game on paper is that in UTC. `checking.py` fills them in.
    ALTER TABLE games ADD COLUMN on_paper INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE results ADD COLUMN on_paper INTEGER NOT NULL DEFAULT 0;
    UPDATE games SET outcome = NULL WHERE checksum IS NOT NULL;

    -- When the game last came to an end, in UTC. It is NULL for older games, and those from a JSON export.
    ALTER TABLE games ADD COLUMN ended TEXT;
    """,
]


def migrate(db: sqlite3.Connection, applied: int, wanted: int = len(MIGRATIONS)) -> None:
    for version, script in enumerate(MIGRATIONS[applied:wanted], applied + 1):
        db.executescript(f"BEGIN; {script} PRAGMA user_version = {version}; COMMIT;")
