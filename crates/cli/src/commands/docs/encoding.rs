//! Reads a page so that it can be written back in the encoding it had, byte for byte.

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16 {
        little_endian: bool,
    },
    /// Not Unicode. Read as Latin-1, any code page keeps its bytes.
    Legacy,
}

impl Encoding {
    pub(super) fn decode(bytes: &[u8]) -> Result<(Self, String)> {
        if let [0xff, 0xfe, units @ ..] | [0xfe, 0xff, units @ ..] = bytes {
            let little_endian = bytes[0] == 0xff;
            let unit = if little_endian { u16::from_le_bytes } else { u16::from_be_bytes };
            let (pairs, rest) = units.as_chunks();
            let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
            let text = String::from_utf16(&units).ok().filter(|_| rest.is_empty());
            return Ok((Self::Utf16 { little_endian }, text.context("found damaged UTF-16 text")?));
        }
        ensure!(
            !bytes.contains(&0),
            "found a zero byte, expected text in UTF-8, or in UTF-16 with a byte order mark"
        );
        Ok(match str::from_utf8(bytes).map(|text| (text, text.strip_prefix('\u{feff}'))) {
            Ok((_, Some(text))) => (Self::Utf8WithMark, text.into()),
            Ok((text, None)) => (Self::Utf8, text.into()),
            Err(_) => (Self::Legacy, bytes.iter().copied().map(char::from).collect()),
        })
    }

    pub(super) fn encode(self, text: &str) -> Result<Vec<u8>> {
        let marked = || format!("\u{feff}{text}");
        Ok(match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => marked().into(),
            Self::Utf16 { little_endian } => {
                let bytes = if little_endian { u16::to_le_bytes } else { u16::to_be_bytes };
                marked().encode_utf16().flat_map(bytes).collect()
            }
            Self::Legacy => {
                text.chars().map(u8::try_from).collect::<Result<_, _>>().ok().context(
                    "the page's encoding cannot hold its diagram; save the page as UTF-8",
                )?
            }
        })
    }
}
