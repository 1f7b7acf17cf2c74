tileproof_core::named! {
    /// A way of writing games down.
    #[non_exhaustive]
    pub enum Format {
        /// Our JSON: one object, an array of them, or one per line.
        Json = "json",
        /// Our binary `.2048`.
        Binary = "binary",
        /// Our binary record as one line of text.
        Token = "token",
        /// A CSV or TSV table with one game or claim in each row.
        Table = "table",
        /// 2048verse's `.vrs`.
        VerseNew = "verse-new",
        /// 2048verse's earlier `replay_` text.
        VerseOld = "verse-old",
        /// RPL1, which 2048next and the Tablebase site write.
        NextRpl1 = "next-rpl1",
        /// The Tablebase site's `.hpr`.
        Hpr = "hpr",
        /// OispaHalla's list of boards.
        OispaV1 = "oispa-v1",
        /// OispaHalla's seed and moves.
        OispaV2 = "oispa-v2",
        /// Episodes of NYCU's Theory of Computer Games framework.
        Tcg = "tcg",
        /// The original game's saved `gameState`.
        GameState = "gamestate",
        /// Any program's log of boards, step by step.
        Steps = "steps",
    }
}
