//! A `.2048` record as URL-safe base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::{ReadError, Replay, WriteError, binary, bytes};

impl Replay {
    /// The [binary record](Self::to_binary) as one line of URL-safe text, which starts with `2048`.
    pub fn to_token(&self) -> Result<String, WriteError> {
        Ok(URL_SAFE_NO_PAD.encode(self.to_binary()?))
    }
}

/// Whether all of `text` is spelt as a token, be it a sound one or not.
pub fn is_token(text: &[u8]) -> bool {
    recognises(text) && text.trim_ascii().iter().all(|&byte| is_digit(byte))
}

/// A token without what chats, forms and spreadsheets put around it.
fn bare(line: &[u8]) -> &[u8] {
    let is_wrapping = |byte: &u8| !is_digit(*byte);
    let start = line.iter().position(|byte| !is_wrapping(byte)).unwrap_or(line.len());
    let end = line.iter().rposition(|byte| !is_wrapping(byte)).map_or(start, |last| last + 1);
    &line[start..end]
}

pub(crate) fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

/// Whether a line starts as a token does.
pub fn recognises(line: &[u8]) -> bool {
    // After the magic comes the version, whose first digit is a capital for a long time yet.
    bare(line).strip_prefix(b"2048").is_some_and(|rest| {
        rest.len() >= 8 && rest[0].is_ascii_uppercase() && rest[..8].iter().all(|&b| is_digit(b))
    })
}

/// Reads the token on a line.
pub fn decode(line: &[u8]) -> Result<Replay, ReadError> {
    let token = bare(line);
    if !token.starts_with(b"2048") {
        return Err(ReadError::found(line, "a token, which starts with 2048"));
    }
    if let Some(stray) = token.iter().position(|&byte| !is_digit(byte)) {
        let error = ReadError::found(&token[stray..], "letters, digits, - or _");
        return Err(error.at(format_args!("character {} of the token", stray + 1)));
    }
    let cut = || ReadError::malformed("the token is cut short, or has characters added");
    let record = URL_SAFE_NO_PAD.decode(token).map_err(|_| cut())?;
    if binary::record_len(&record)? != record.len() {
        return Err(cut());
    }
    bytes::checked(&record)?;
    binary::decode(&record)
}
