//! Boards as Python, NumPy, PyTorch and JSON print them.

/// The sides of the square boards that have more cells than the longest row.
const SQUARE_SIDES: std::ops::RangeInclusive<usize> = 3..=8;
const BRACKETS: [char; 4] = ['[', ']', '(', ')'];

/// A printed list, or list of lists, as cells with `/` between rows. None if it is no list.
pub(crate) fn as_rows(text: &str) -> Option<String> {
    if !text.contains(BRACKETS) {
        return None;
    }
    let mut rows = vec![Vec::new()];
    // For each open bracket, whether it belongs to a call such as `array(` or `np.int64(`.
    let mut calls = Vec::new();
    let is_boundary = |c: char| c.is_whitespace() || c == ',' || BRACKETS.contains(&c);
    for piece in text.split_inclusive(is_boundary) {
        let word = piece.trim_end_matches(is_boundary);
        let is_call = piece.ends_with('(') && !word.is_empty();
        // An argument such as `dtype=int32` is no cell.
        if !(word.is_empty() || is_call || word.contains('=')) {
            rows.last_mut()?.push(cell(word));
        }
        if piece.ends_with(['[', '(']) {
            calls.push(is_call);
        } else if piece.ends_with([']', ')']) && !calls.pop()? {
            rows.push(Vec::new());
        }
    }
    rows.retain(|row| !row.is_empty());
    if let [flat] = rows.as_slice()
        && let Some(side) = SQUARE_SIDES.into_iter().find(|side| side * side == flat.len())
    {
        rows = flat.chunks(side).map(<[String]>::to_vec).collect();
    }
    calls.is_empty().then(|| rows.iter().map(|row| row.join(" ")).collect::<Vec<_>>().join(" / "))
}

fn cell(word: &str) -> String {
    match word.trim_matches(['"', '\'']) {
        "" | "None" | "null" => ".".into(),
        // A whole number that was printed as `2.0` or `1.024e+03` displays without its fraction.
        word => word.parse::<f64>().map_or(word.into(), |number| number.to_string()),
    }
}
