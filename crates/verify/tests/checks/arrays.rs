//! An array of records gets the verdicts that the same rows get as JSON Lines.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::json;

use crate::common::{codes, read_from, turns, validity};

/// Two boards of exponents, the action, the reward and the done flag.
type Row = [u16; 35];

fn rows(seeds: [u64; 3]) -> Vec<Row> {
    let mut rows = Vec::new();
    for turn in seeds.into_iter().flat_map(turns) {
        let cells = [turn.before.exponents(), turn.after.exponents()].concat();
        let mut row = Vec::from_iter(cells.into_iter().map(u16::from));
        row.extend([turn.direction as u16, turn.points as u16, turn.over.into()]);
        rows.push(row.try_into().unwrap());
    }
    rows
}

fn json_lines(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let step = json!({
            "obs": row[..16], "next_obs": row[16..32],
            "action": row[32], "reward": row[33], "done": row[34] != 0,
        });
        format!("{step}\n")
    };
    rows.iter().map(line).collect()
}

/// A `.npy` file whose boards and actions have the type `dtype`, and whose boards have `shape`.
fn npy(rows: &[Row], dtype: &str, shape: &str) -> Vec<u8> {
    let header = format!(
        "{{'descr': [('obs', '{dtype}', {shape}), ('next_obs', '{dtype}', {shape}), \
        ('action', '{dtype}'), ('reward', '<f4'), ('done', '|b1')], \
        'fortran_order': False, 'shape': ({},), }}\n",
        rows.len()
    );
    let length = (header.len() as u16).to_le_bytes();
    let mut file = [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes()].concat();
    for row in rows {
        for &number in &row[..33] {
            match dtype {
                "|u1" => file.push(number as u8),
                ">u2" => file.extend(number.to_be_bytes()),
                "<i8" => file.extend(i64::from(number).to_le_bytes()),
                "<f4" => file.extend(f32::from(number).to_le_bytes()),
                _ => panic!("no writer for {dtype}"),
            }
        }
        file.extend(f32::from(row[33]).to_le_bytes());
        file.push(row[34] as u8);
    }
    file
}

const FORMS: [(&str, &str); 6] = [
    ("|u1", "(4, 4)"),
    ("|u1", "(16,)"),
    ("|u1", "(1, 4, 4)"),
    (">u2", "(4, 4)"),
    ("<i8", "(16,)"),
    ("<f4", "(4, 4)"),
];

#[test]
fn honest_records_are_valid() {
    let rows = rows([1, 2, 3]);
    for (dtype, shape) in FORMS {
        let file = npy(&rows, dtype, shape);
        assert_eq!(validity(&file), [true; 3], "{dtype} {shape}");
    }
}

#[test]
fn whatever_number_is_changed() {
    const NUMBERS: [u16; 8] = [0, 1, 2, 3, 4, 15, 16, 17];
    let summary = |log: &[u8]| {
        let verdicts = read_from(log);
        Vec::from_iter(verdicts.iter().map(|each| (each.status(), codes(each))))
    };
    let mut random = ChaCha8Rng::seed_from_u64(26);
    let mut below = |count: usize| random.next_u32() as usize % count;
    for trial in 0..140 {
        let (dtype, shape) = FORMS[trial % FORMS.len()];
        let mut rows = rows([(); 3].map(|()| below(1000) as u64));
        let row = below(rows.len());
        let field = trial % 35;
        let is_done_flag = field == 34;
        rows[row][field] = if is_done_flag { 1 - rows[row][field] } else { NUMBERS[below(8)] };
        assert_eq!(
            summary(&npy(&rows, dtype, shape)),
            summary(json_lines(&rows).as_bytes()),
            "{dtype} {shape}, row {row}: {:?}",
            rows[row]
        );
    }
}
