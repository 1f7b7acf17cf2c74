//! How a picture says that it is ours. There is no version in it, so an upgrade changes no file.

pub(super) const SIGNATURE: &str = "Drawn by tileproof";
pub(super) const SVG_START: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="#;
pub(super) const PNG_KEYWORD: &str = "Comment";
/// Where the type of the first chunk after a PNG's header stands.
const PNG_FIRST_CHUNK: usize = 37;

/// Whether a file that starts with these bytes is an SVG or PNG picture as this crate wrote it. One
/// that an editor has saved is not, even if it kept our name. The first 256 bytes are enough to tell.
pub fn is_generated(start: &[u8]) -> bool {
    if start.starts_with(b"\x89PNG") {
        let chunk = format!("tEXt{PNG_KEYWORD}\0{SIGNATURE}");
        return start.get(PNG_FIRST_CHUNK..).is_some_and(|rest| rest.starts_with(chunk.as_bytes()));
    }
    let text = start.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    lines.next().is_some_and(|line| line.starts_with(SVG_START))
        && lines.next() == Some(&format!("<!-- {SIGNATURE} -->"))
}
