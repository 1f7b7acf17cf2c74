//! The `.2048` record. `docs/formats.md` gives its layout.

use tileproof_core::{Board, Cell, RuleSet, Rules, Size, Spawn, Tile};

use crate::bytes::{Bytes, crc32, put_number, put_text};
use crate::{Claims, Events, ReadError, Replay, Spawns, WriteError};

/// In base64 these bytes read `2048`.
pub const MAGIC: [u8; 3] = [0xdb, 0x4e, 0x3c];
/// The version of the format that is written.
pub const VERSION: u8 = 1;

// Which parts a record has, in the order in which they follow. The usual ones fit in two bytes.
const FOUR_PERCENT: u64 = 1 << 0;
const SEED: u64 = 1 << 1;
const SCORE: u64 = 1 << 2;
const MAX_TILE: u64 = 1 << 3;
const OVER_CLAIMED: u64 = 1 << 4;
const OVER: u64 = 1 << 5;
const WON_CLAIMED: u64 = 1 << 6;
const WON: u64 = 1 << 7;
const BOARD: u64 = 1 << 8;
const SPAWNS: u64 = 1 << 9;
const TIMES: u64 = 1 << 10;
const UNDOS: u64 = 1 << 11;
const PLAYER: u64 = 1 << 12;
const TICKET: u64 = 1 << 13;
const RECEIPT: u64 = 1 << 14;
const KNOWN_PARTS: u64 = (1 << 15) - 1;

const RULE_SETS: [RuleSet; 2] = [RuleSet::Classic, RuleSet::Tutorial];

impl Replay {
    /// The replay as one `.2048` record. Records can be concatenated.
    ///
    /// A record holds effective moves only, so a log with undos or skipped moves has to be
    /// replayed first. It leaves out `meta` and a claimed number of moves.
    pub fn to_binary(&self) -> Result<Vec<u8>, WriteError> {
        let body = self.binary_body()?;
        let mut record = [&MAGIC[..], &[VERSION]].concat();
        put_number(&mut record, body.len() as u64);
        record.extend(body);
        record.extend(crc32(&record).to_le_bytes());
        Ok(record)
    }

    fn binary_body(&self) -> Result<Vec<u8>, WriteError> {
        if self.seed().is_none() && self.spawns.list().is_none() {
            return Err(WriteError("a game without a seed or a list of spawns"));
        }
        self.check_writable()?;
        let moves = self.events.packed().ok_or(WriteError("entries other than plain moves"))?;
        let rules = self.rules;
        let claims = &self.claims;
        let set = RULE_SETS.iter().position(|&set| set == rules.set());
        let set = set.ok_or(WriteError("these rules"))? as u8;

        let mut parts = 0;
        let mut out = Vec::new();
        let mut has = |part, present| {
            parts |= if present { part } else { 0 };
            present
        };
        if has(FOUR_PERCENT, rules != Rules::new(rules.set(), rules.size())) {
            out.push(rules.four_percent());
        }
        if let Some(seed) = self.seed() {
            has(SEED, true);
            put_text(&mut out, seed.as_str());
        }
        put_number(&mut out, self.events.len() as u64);
        out.extend(moves);
        for (part, claim) in [(SCORE, claims.score), (MAX_TILE, claims.max_tile)] {
            if let Some(claim) = claim {
                has(part, true);
                put_number(&mut out, claim);
            }
        }
        for (claimed, part, claim) in
            [(OVER_CLAIMED, OVER, claims.over), (WON_CLAIMED, WON, claims.won)]
        {
            has(claimed, claim.is_some());
            has(part, claim == Some(true));
        }
        if let Some(board) = &claims.board {
            has(BOARD, true);
            put_board(&mut out, board);
        }
        if let Some(spawns) = self.spawns.list() {
            has(SPAWNS, true);
            put_number(&mut out, spawns.len() as u64);
            for spawn in spawns {
                out.push(spawn_byte(spawn).ok_or(WriteError("a spawn that no rules allow"))?);
            }
        }
        if has(TIMES, self.events.is_timed()) {
            for event in self.events.iter() {
                put_number(&mut out, event.millis.map_or(0, |millis| u64::from(millis) + 1));
            }
        }
        if has(UNDOS, self.undos > 0) {
            put_number(&mut out, self.undos);
        }
        self.check_lengths().map_err(|_| WriteError("a name, ticket or receipt that long"))?;
        for (part, text) in
            [(PLAYER, &self.player), (TICKET, &self.ticket), (RECEIPT, &self.receipt)]
        {
            if let Some(text) = text {
                has(part, true);
                put_text(&mut out, text);
            }
        }

        let mut body = vec![set << 6 | size_bits(rules.size())];
        put_number(&mut body, parts);
        body.extend(out);
        Ok(body)
    }
}

fn size_bits(size: Size) -> u8 {
    ((size.rows() - 1) << 3 | (size.cols() - 1)) as u8
}

fn size_from_bits(bits: u8) -> Result<Size, ReadError> {
    Ok(Size::new(usize::from(bits >> 3) + 1, usize::from(bits & 7) + 1)?)
}

fn spawn_byte(&Spawn { cell, tile }: &Spawn) -> Option<u8> {
    let fits = cell.row < 8 && cell.col < 8 && tile <= Tile::FOUR;
    fits.then(|| u8::from(tile == Tile::FOUR) << 6 | cell.row << 3 | cell.col)
}

fn spawn_from_byte(byte: u8) -> Result<Spawn, ReadError> {
    let tile = [Tile::TWO, Tile::FOUR].get(usize::from(byte >> 6));
    let tile = *tile.ok_or_else(|| ReadError::malformed("the record has a spawn above 4"))?;
    Ok(Spawn { cell: Cell { row: byte >> 3 & 7, col: byte & 7 }, tile })
}

fn put_board(out: &mut Vec<u8>, board: &Board) {
    out.push(size_bits(board.size()));
    for four in board.exponents().chunks(4) {
        let bits = four.iter().rev().fold(0, |bits, &exponent| bits << 6 | u32::from(exponent));
        out.extend(&bits.to_le_bytes()[..(four.len() * 6).div_ceil(8)]);
    }
}

fn read_board(bytes: &mut Bytes) -> Result<Board, ReadError> {
    let size = size_from_bits(bytes.byte()?)?;
    let mut exponents = [0; 64];
    let fours = exponents.as_chunks_mut::<4>().0;
    for (four, three) in fours.iter_mut().zip(bytes.bits(size.area(), 6)?.chunks(3)) {
        let bits = three.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
        *four = [0, 6, 12, 18].map(|shift| (bits >> shift & 63) as u8);
    }
    Ok(Board::from_exponents(size, &exponents[..size.area()])?)
}

/// The length of the record that `start` begins, from the part that every version shares.
#[inline]
pub fn record_len(start: &[u8]) -> Result<usize, ReadError> {
    let mut bytes = Bytes(start);
    if bytes.take(MAGIC.len())? != MAGIC {
        return Err(ReadError::malformed("the record is damaged: it does not start like one"));
    }
    bytes.byte()?;
    Ok(bytes.count()?.saturating_add(start.len() - bytes.0.len() + 4))
}

/// Reads a record whose length and checksum are known to be right.
pub fn decode(record: &[u8]) -> Result<Replay, ReadError> {
    let mut bytes = Bytes(record);
    bytes.take(MAGIC.len())?;
    let newer = |what| {
        ReadError::unsupported(format_args!("the record {what}; a newer tileproof may read it"))
    };
    match bytes.byte()? {
        VERSION => {}
        version => return Err(newer(format!("is of format version {version}, not {VERSION}"))),
    }
    let length = bytes.count()?;
    let mut bytes = Bytes(bytes.take(length)?);
    let rules_byte = bytes.byte()?;
    let parts = bytes.number()?;
    let set = RULE_SETS.get(usize::from(rules_byte >> 6)).filter(|_| parts & !KNOWN_PARTS == 0);
    let set = *set.ok_or_else(|| newer("has rules or parts that are unknown".into()))?;
    let has = |part| parts & part != 0;

    let mut rules = Rules::new(set, size_from_bits(rules_byte & 63)?);
    if has(FOUR_PERCENT) {
        rules = rules.with_four_percent(bytes.byte()?.into())?;
    }
    let seed = if has(SEED) { Some(bytes.text()?.parse()?) } else { None };
    let mut replay = Replay::new(rules, Spawns::Unknown);
    let count = bytes.count()?;
    Events::check_len(count)?;
    replay.events = Events::from_packed(bytes.bits(count, 2)?.to_vec(), count);
    replay.claims = Claims {
        score: has(SCORE).then(|| bytes.number()).transpose()?,
        max_tile: has(MAX_TILE).then(|| bytes.number()).transpose()?,
        over: has(OVER_CLAIMED).then_some(has(OVER)),
        won: has(WON_CLAIMED).then_some(has(WON)),
        board: has(BOARD).then(|| read_board(&mut bytes)).transpose()?,
        moves: None,
    };
    let mut listed = None;
    if has(SPAWNS) {
        let count = bytes.count()?;
        Events::check_len(count.saturating_sub(rules.opening_tiles()))?;
        let spawns = bytes.take(count)?.iter().map(|&byte| spawn_from_byte(byte));
        listed = Some(spawns.collect::<Result<_, _>>()?);
    }
    replay.spawns = Spawns::ours(seed, listed, true);
    for index in 0..if has(TIMES) { count } else { 0 } {
        let millis = bytes.number()?.checked_sub(1).map(u32::try_from).transpose();
        let millis =
            millis.map_err(|_| ReadError::malformed("the record has an oversized time"))?;
        replay.events.set_millis(index, millis);
    }
    replay.undos = if has(UNDOS) { bytes.number()? } else { 0 };
    for (part, text) in
        [(PLAYER, &mut replay.player), (TICKET, &mut replay.ticket), (RECEIPT, &mut replay.receipt)]
    {
        if has(part) {
            *text = Some(bytes.text()?.into());
        }
    }
    replay.check_lengths()?;

    let rules_of_spelling = [
        (bytes.0.is_empty(), "bytes follow its last part"),
        (has(SEED | SPAWNS), "it has neither bit 1 for a seed nor bit 9 for spawns"),
        (
            has(FOUR_PERCENT) == (rules != Rules::new(set, rules.size())),
            "bit 0 is set, and the percentage of 4s is the usual one",
        ),
        (has(OVER_CLAIMED) || !has(OVER), "bit 5 is set without bit 4, which claims over"),
        (has(WON_CLAIMED) || !has(WON), "bit 7 is set without bit 6, which claims won"),
        (
            has(TIMES) == replay.events.is_timed(),
            "bit 10, the flag for times, is set, and no move has a known time",
        ),
        (
            has(UNDOS) == (replay.undos > 0),
            "bit 11, the flag for undos, is set, and their count is 0",
        ),
    ];
    if let Some((_, fault)) = rules_of_spelling.iter().find(|(is_kept, _)| !is_kept) {
        return Err(ReadError::malformed(format_args!(
            "the record's flags do not match its parts: {fault}"
        )));
    }
    Ok(replay)
}
