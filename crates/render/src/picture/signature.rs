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

/// The line that follows the signature of an SVG. It covers the line with the `<svg>` tag, which
/// stands above it, and the `rest` of the file.
pub(super) fn checksum_line(svg_tag: &str, rest: &str) -> String {
    let mut checksum = crc32fast::Hasher::new();
    // A checkout may change the line endings.
    for line in std::iter::once(svg_tag).chain(rest.trim_end().lines()) {
        checksum.update(line.trim_end().as_bytes());
    }
    format!("{CHECKSUM_START}{:08x} -->", checksum.finalize())
}

/// Whether this is an SVG of ours that someone has changed in a text editor.
pub fn is_edited(file: &[u8]) -> bool {
    let text = String::from_utf8_lossy(file);
    // Pictures from before version 0.2 have no checksum.
    if !text.contains(CHECKSUM_START) {
        return false;
    }
    match Vec::from_iter(text.trim_start_matches('\u{feff}').splitn(4, '\n'))[..] {
        [svg_tag, _signature, stated, rest] => stated.trim_end() != checksum_line(svg_tag, rest),
        _ => true,
    }
}
