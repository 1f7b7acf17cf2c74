//! Other programs' formats, written from their specifications.

use base64::Engine;
use tileproof_core::Spawn;

use super::{Turn, flat};

/// Each tile of a game with the move before it; the opening tiles have none.
fn tiles(turns: &[Turn]) -> Vec<(Option<Turn>, Spawn)> {
    let later = turns.iter().map(|turn| {
        (Some(*turn), turn.before.slide(turn.direction).board.spawn_in(&turn.after).unwrap())
    });
    turns[0].before.tiles().map(|tile| (None, tile)).chain(later).collect()
}

fn parts((turn, spawn): (Option<Turn>, Spawn)) -> [u32; 4] {
    [
        turn.map_or(0, |turn| turn.direction as u32),
        spawn.cell.row.into(),
        spawn.cell.col.into(),
        u32::from(spawn.tile.exponent() - 1),
    ]
}

pub fn verse_new(turns: &[Turn]) -> String {
    let alphabet = Vec::from_iter(
        ('0'..='9').chain('a'..='z').chain('A'..='Z').chain('À'..='ÿ').chain(['¤', '¾']),
    );
    let records = tiles(turns).into_iter().map(parts).flat_map(|[direction, y, x, four]| {
        let record =
            [0, 3, 1, 2][direction as usize] | four << 2 | x << 4 | y << 7 | 1 << 10 | 100 << 13;
        [14, 7, 0].map(|shift| alphabet[record as usize >> shift & 127])
    });
    format!("{}-1_{}", turns[0].before.size(), String::from_iter(records))
}

pub fn verse_old(turns: &[Turn]) -> String {
    let alphabet = Vec::from_iter((' '..='~').chain("ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá".chars()));
    let records = tiles(turns).into_iter().map(parts).map(|[direction, y, x, four]| {
        alphabet[(y | x << 2 | four << 4 | direction << 5) as usize]
    });
    format!(
        "replay_{}{}",
        turns[0].before.size().to_string().replace("4x4", ""),
        String::from_iter(records)
    )
}

pub fn rpl1(turns: &[Turn], extra_records: &[u8]) -> String {
    let size = turns[0].before.size();
    let is_wide = size.area() > 16;
    let mut bytes =
        [b"RPL1", &[(size.rows() << 4 | size.cols()) as u8, if is_wide { 8 } else { 0 }, 2][..]]
            .concat();
    for (turn, spawn) in tiles(turns) {
        let cell = size.index(spawn.cell).unwrap() as u8;
        let four = spawn.tile.exponent() - 1;
        bytes.extend(match (turn.map(|turn| turn.direction as u8), is_wide) {
            (None, false) => vec![cell | four << 4],
            (None, true) => vec![cell * 2 + four],
            (Some(direction), false) => vec![direction | cell << 2 | four << 6, 50],
            (Some(direction), true) => vec![0x85, direction, cell, four, 50],
        });
    }
    bytes.extend(extra_records);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    format!("REPLAY_v1RPL_B64_{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

pub fn tcg(turns: &[Turn]) -> String {
    let actions = tiles(turns).into_iter().map(|(turn, spawn)| {
        let slide = turn.map_or(String::new(), |turn| {
            format!("#{}[{}](3)", turn.direction.letter(), turn.points).replace("[0]", "")
        });
        format!("{slide}{:X}{}", spawn.cell.row * 4 + spawn.cell.col, spawn.tile.exponent())
    });
    format!("bot:random@1000|{}|random@2000", String::from_iter(actions))
}

pub fn oispa_v1(turns: &[Turn]) -> String {
    let frames = tiles(turns).into_iter().filter_map(|(turn, Spawn { cell, tile })| {
        let direction = if turn?.over { "f".into() } else { (turn?.direction as u8).to_string() };
        Some(format!("{}+{},{}.{tile};{direction}", flat(&turn?.before, "."), cell.col, cell.row))
    });
    let size = turns[0].before.size();
    format!("{}x{}S{}", size.cols(), size.rows(), Vec::from_iter(frames).join(":"))
}
