//! How a picture says that it is ours. There is no version in it, so an upgrade changes no file.

pub(super) const SIGNATURE: &str = "Drawn by tileproof";
pub(super) const SVG_START: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="#;
pub(super) const PNG_KEYWORD: &str = "Comment";
/// Where the type of the first chunk after a PNG's header stands.
const PNG_FIRST_CHUNK: usize = 37;
/// Where the text of a comment stands, if it comes right after a GIF's header and 256 colours.
const GIF_FIRST_COMMENT: usize = 13 + 3 * 256 + 3;

/// How much of the start of a file [`is_generated`] needs.
pub const SIGNATURE_BYTES: usize = 1024;

/// Whether a file that starts with these bytes is a picture as this crate wrote it. One
/// that an editor has saved is not, even if it kept our name.
pub fn is_generated(start: &[u8]) -> bool {
    if start.starts_with(b"\x89PNG") {
        let chunk = format!("tEXt{PNG_KEYWORD}\0{SIGNATURE}");
        return start.get(PNG_FIRST_CHUNK..).is_some_and(|rest| rest.starts_with(chunk.as_bytes()));
    }
    if start.starts_with(b"GIF89a") {
        return start
            .get(GIF_FIRST_COMMENT..)
            .is_some_and(|rest| rest.starts_with(SIGNATURE.as_bytes()));
    }
    let text = start.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    lines.next().is_some_and(|line| line.starts_with(SVG_START))
        && lines.next() == Some(&format!("<!-- {SIGNATURE} -->"))
}
