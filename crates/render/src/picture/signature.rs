//! How a picture says that it is ours. There is no version in it, so an upgrade changes no file.

pub(super) const SIGNATURE: &str = "Drawn by tileproof";
pub(super) const SVG_START: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="#;
const CHECKSUM_START: &str = "<!-- crc32 ";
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

/// The line that follows the signature of an SVG, with the checksum of the `rest` of the file.
pub(super) fn checksum_line(rest: &str) -> String {
    let mut checksum = crc32fast::Hasher::new();
    // A checkout may change the line endings.
    rest.trim_end().lines().for_each(|line| checksum.update(line.as_bytes()));
    format!("{CHECKSUM_START}{:08x} -->", checksum.finalize())
}

/// Whether this is an SVG of ours that someone has changed in a text editor.
pub fn is_edited(file: &[u8]) -> bool {
    let text = String::from_utf8_lossy(file);
    let mut lines = text.splitn(4, '\n').skip(2);
    let stated = lines.next().map(str::trim_end).filter(|line| line.starts_with(CHECKSUM_START));
    stated.is_some_and(|line| line != checksum_line(lines.next().unwrap_or_default()))
}
