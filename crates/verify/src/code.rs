use tileproof_record::ReadErrorKind;

tileproof_core::named! {
    /// What is wrong, for programs to branch on. The names never change.
    #[non_exhaustive]
    pub enum Code {
        /// A claimed or logged score is not the game's.
        ScoreMismatch = "score_mismatch",
        /// The claimed largest tile is not the game's.
        MaxTileMismatch = "max_tile_mismatch",
        /// The claim that the game is over or won, or is not, is false.
        EndStateMismatch = "end_state_mismatch",
        /// A claimed or logged board is not the game's.
        BoardMismatch = "board_mismatch",
        /// The claimed number of moves is not the game's.
        MoveCountMismatch = "move_count_mismatch",
        /// No game reaches this board with this score.
        ImpossibleScore = "impossible_score",
        /// No game reaches this board.
        ImpossibleBoard = "impossible_board",

        /// A field that is checked has a value that cannot be used.
        BadValue = "bad_value",
        /// What stands beside a replay, as in its row of a table, is not what the replay has.
        ConflictingClaims = "conflicting_claims",

        /// A move was made while the game was over.
        MoveAfterGameOver = "move_after_game_over",
        /// A format that holds effective moves only has one that changes nothing.
        NoOpMove = "no_op_move",
        /// A logged spawn is not the seed's, is where the rules put none, or has no move.
        SpawnMismatch = "spawn_mismatch",
        /// A paid break was one too many, could not be paid for, or came after the end.
        IllegalBreak = "illegal_break",

        /// A tile made by a merge merged again in the same move.
        DoubleMerge = "double_merge",
        /// Two equal tiles met and did not merge.
        MissedMerge = "missed_merge",
        /// Of three equal tiles, the pair farther from the wall merged.
        WrongPairMerged = "wrong_pair_merged",
        /// Tiles stopped short of the wall.
        IncompleteSlide = "incomplete_slide",
        /// The tiles slid another way than the move says.
        WrongDirection = "wrong_direction",
        /// A move that should slide tiles did not.
        MoveIgnored = "move_ignored",
        /// A merge above 32768 did not give its sum.
        TileOverflow = "tile_overflow",
        /// A tile appeared after a move that changes nothing.
        SpawnAfterNoOp = "spawn_after_no_op",
        /// No tile appeared after a move.
        MissingSpawn = "missing_spawn",
        /// More than one tile appeared after a move.
        DoubleSpawn = "double_spawn",
        /// A new tile landed on another.
        SpawnOnOccupiedCell = "spawn_on_occupied_cell",
        /// A new tile has a value that the rules never spawn.
        OddSpawnValue = "odd_spawn_value",
        /// The game was declared over while a move was possible.
        GameOverEarly = "game_over_early",
        /// The game was not declared over when no move was left.
        GameOverLate = "game_over_late",
        /// The logged score is the sum of the tiles.
        ScoreIsTileSum = "score_is_tile_sum",
        /// The logged score leaves out a merge.
        ScoreMissesMerge = "score_misses_merge",

        /// The same seed and moves gave a live environment two different games.
        NotReproducible = "not_reproducible",
        /// The seed is not the one required.
        SeedMismatch = "seed_mismatch",
        /// The rule set, size or rate of 4s is not the one required.
        RulesMismatch = "rules_mismatch",
        /// The policy requires a finished game.
        NotFinished = "not_finished",
        /// The policy requires a score claim that can be checked.
        NoScoreClaim = "no_score_claim",
        /// The policy requires spawns that are derived from a seed.
        NotSeeded = "not_seeded",
        /// The policy forbids undo.
        UndoUsed = "undo_used",
        /// The policy forbids a game that its site marks as AI-assisted.
        AiAssisted = "ai_assisted",
        /// The policy forbids moves that change nothing.
        SkippedMoves = "skipped_moves",
        /// The policy forbids a log that does not begin at an opening.
        PartialLog = "partial_log",
        /// The policy forbids unknown keys.
        UnknownKey = "unknown_key",
        /// The policy requires exactly one game in an input.
        MultipleGames = "multiple_games",
        /// The policy requires each reward to be the move's points.
        RewardMismatch = "reward_mismatch",
        /// A logged set of legal moves is wrong.
        LegalMovesMismatch = "legal_moves_mismatch",
        /// The stated rate does not give the share of 4s among the logged spawns.
        FourRateMismatch = "four_rate_mismatch",
        /// Chance does not give the cells in which the logged spawns land.
        SpawnCellBias = "spawn_cell_bias",
        /// The games of one log open with different numbers of tiles.
        UnevenOpenings = "uneven_openings",
        /// An audit found a signal that the operator asked to fail on.
        AuditSignal = "audit_signal",

        /// A ticket is required, and there is none.
        TicketMissing = "ticket_missing",
        /// Two games of one run have the same ticket.
        TicketReused = "ticket_reused",
        /// The ticket was not signed with the operator's key.
        TicketForged = "ticket_forged",
        /// The ticket had expired when the game was received.
        TicketExpired = "ticket_expired",
        /// The ticket was issued to another player.
        TicketBorrowed = "ticket_borrowed",
        /// The game's times add up to more than passed between its ticket and its receipt.
        TicketTimeExceeded = "ticket_time_exceeded",
        /// The ticket or signature is not for the challenge that is required.
        ChallengeMismatch = "challenge_mismatch",
        /// The game was received after the deadline.
        DeadlineMissed = "deadline_missed",
        /// A receipt is required, and there is none.
        ReceiptMissing = "receipt_missing",
        /// The receipt is not the operator's, or is for another game.
        ReceiptForged = "receipt_forged",

        /// The input is damaged, ambiguous or in no known format.
        Malformed = "malformed",
        /// The input is of a newer version, or of a variant of the game.
        Unsupported = "unsupported",
        /// The input is larger than a limit allows.
        OverLimit = "over_limit",
        /// The input holds boards that do not follow from each other.
        NotAGameLog = "not_a_game_log",
        /// The input could not be opened or read.
        IoError = "io_error",
        /// A live engine could not be run, or broke the protocol.
        EngineFailure = "engine_failure",
    }
}

impl Code {
    /// Whether the code is about the odds of spawns, each of which is legal.
    pub fn is_of_fairness(self) -> bool {
        matches!(self, Self::FourRateMismatch | Self::SpawnCellBias)
    }

    /// Whether the code says that a game cannot be judged, and not that it is false.
    pub(crate) fn is_unreadable(self) -> bool {
        matches!(
            self,
            Self::Malformed
                | Self::Unsupported
                | Self::OverLimit
                | Self::NotAGameLog
                | Self::IoError
                | Self::EngineFailure
        )
    }
}

impl From<ReadErrorKind> for Code {
    fn from(kind: ReadErrorKind) -> Self {
        match kind {
            ReadErrorKind::Unsupported => Self::Unsupported,
            ReadErrorKind::OverLimit => Self::OverLimit,
            ReadErrorKind::NotAGameLog => Self::NotAGameLog,
            ReadErrorKind::Io => Self::IoError,
            _ => Self::Malformed,
        }
    }
}
