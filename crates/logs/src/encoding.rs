//! Where bytes become text: a byte order mark or a named encoding decides, and else it is UTF-8.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use tileproof_record::ReadError;

/// An encoding of text, by its name on the web, such as `windows-1252` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(#[cfg(feature = "encodings")] &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = ReadError;

    fn from_str(name: &str) -> Result<Self, ReadError> {
        #[cfg(feature = "encodings")]
        return encoding_rs::Encoding::for_label_no_replacement(name.as_bytes())
            .map(Self)
            .ok_or_else(|| ReadError::found(name, "an encoding such as windows-1252"));
        #[cfg(not(feature = "encodings"))]
        Err(ReadError::found(name, "none: this build reads UTF-8, so decode the text first"))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "encodings")]
        return f.pad(self.0.name());
        #[cfg(not(feature = "encodings"))]
        f.pad("UTF-8")
    }
}

/// `input` as UTF-8. Bytes that are taken for UTF-8 pass as they are, so that one bad game hides no
/// other.
#[cfg_attr(not(feature = "encodings"), expect(unused_variables))]
pub(crate) fn decoded(input: impl Read + Send, encoding: Option<Encoding>) -> impl Read + Send {
    #[cfg(feature = "encodings")]
    let input = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(encoding.map(|named| named.0).filter(|&named| named != encoding_rs::UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .build(input);
    input
}

/// A file of settings, keys or moves. These are ASCII but for comments, so no byte is refused.
pub fn decode_text(file: &[u8]) -> String {
    #[cfg(feature = "encodings")]
    return encoding_rs::UTF_8.decode(file).0.into_owned();
    #[cfg(not(feature = "encodings"))]
    String::from_utf8_lossy(file).trim_start_matches('\u{feff}').into()
}
