//! The numbers and strings of binary formats.

use crate::ReadError;

/// The unread part of a binary record.
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    /// The next `count` bytes.
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], ReadError> {
        self.0.split_off(..count).ok_or_else(|| ReadError::malformed("the record is cut short"))
    }

    /// The next byte.
    #[inline]
    pub fn byte(&mut self) -> Result<u8, ReadError> {
        Ok(self.take(1)?[0])
    }

    /// An unsigned LEB128 number, in its shortest form.
    #[inline(always)]
    pub fn number(&mut self) -> Result<u64, ReadError> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            if (shift > 0 && byte == 0) || (shift == 63 && byte > 1) {
                break;
            }
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(ReadError::malformed("the record has a padded or oversized number"))
    }

    /// A number that counts things in memory. One too large to be that is too large for any record.
    #[inline(always)]
    pub fn count(&mut self) -> Result<usize, ReadError> {
        Ok(usize::try_from(self.number()?).unwrap_or(usize::MAX))
    }

    /// A length, and that many bytes of UTF-8.
    #[inline(always)]
    pub fn text(&mut self) -> Result<&'a str, ReadError> {
        let length = self.count()?;
        let bytes = self.take(length)?;
        str::from_utf8(bytes).map_err(|_| ReadError::found(bytes, "UTF-8 text"))
    }

    /// `count` values of `width` bits each, lowest bit first, whose last byte is padded with zeros.
    #[inline(always)]
    pub fn bits(&mut self, count: usize, width: usize) -> Result<&'a [u8], ReadError> {
        let bytes = self.take((count * width).div_ceil(8))?;
        match (bytes.last(), count * width % 8) {
            (Some(last), used @ 1..) if last >> used != 0 => {
                Err(ReadError::malformed("the record has stray bits in its padding"))
            }
            _ => Ok(bytes),
        }
    }
}

pub(crate) fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(crate) fn put_text(out: &mut Vec<u8>, text: &str) {
    put_number(out, text.len() as u64);
    out.extend_from_slice(text.as_bytes());
}

/// The bytes before a record's closing CRC-32, if it is theirs.
#[inline]
pub fn checked(record: &[u8]) -> Result<&[u8], ReadError> {
    match record.split_last_chunk() {
        Some((body, &crc)) if crc32(body) == u32::from_le_bytes(crc) => Ok(body),
        _ => Err(ReadError::malformed("the record is damaged: its checksum does not match")),
    }
}

#[inline]
pub(crate) fn crc32(bytes: &[u8]) -> u32 {
    #[cfg(not(target_family = "wasm"))]
    return crc32fast::hash(bytes);
    #[cfg(target_family = "wasm")]
    const { &crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC) }.checksum(bytes)
}

/// Some decoded input as text.
#[inline]
pub fn text(bytes: &[u8]) -> Result<&str, ReadError> {
    str::from_utf8(bytes).map_err(|error| {
        ReadError::malformed(format_args!(
            "found the byte {:#04x}, expected UTF-8; --encoding names another, such as windows-1252",
            bytes[error.valid_up_to()]
        ))
    })
}
