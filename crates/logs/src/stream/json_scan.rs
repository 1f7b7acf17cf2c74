//! Finds where a JSON value ends, even a damaged one. Logs are often printed by Python, so single
//! quotes and tuples are taken too.

/// The state of a scan, kept while more bytes are fetched.
#[derive(Default)]
pub(crate) struct JsonScan {
    depth: usize,
    /// The quote that opened the string being scanned.
    quote: Option<u8>,
    escaped: bool,
    /// The last byte outside a string that is not spacing.
    previous: Option<u8>,
    in_object: bool,
    /// Whether the value is part of a list or an object, whose punctuation ends it.
    is_member: bool,
}

impl JsonScan {
    /// The length of the value that `bytes` starts with, or else the offset from which to go on.
    /// Text that is no object or list runs to the end of its line.
    pub(crate) fn value_end(&mut self, bytes: &[u8], from: usize) -> Result<usize, usize> {
        for (at, &byte) in bytes.iter().enumerate().skip(from) {
            if let Some(quote) = self.quote {
                // A string has no line breaks, so one that lacks its quote ends at the first.
                if (byte == quote && !self.escaped) || byte == b'\n' {
                    self.quote = None;
                }
                self.escaped = !self.escaped && byte == b'\\';
                if byte != b'\n' {
                    continue;
                }
            }
            let is_outside = self.depth == 0;
            match (byte, self.previous) {
                _ if is_outside && self.is_member && b",:)]} \t\r\n".contains(&byte) => {
                    return Ok(at);
                }
                (b'\n' | b'{' | b'[', Some(_)) if is_outside => return Ok(at),
                (b' ' | b'\t' | b'\r' | b'\n', _) => continue,
                (b'{', Some(previous)) if self.cannot_hold_object_after(previous) => return Ok(at),
                (b'{' | b'[' | b'(', _) => {
                    self.in_object |= is_outside && byte == b'{';
                    self.depth += 1;
                }
                (b'}' | b']' | b')', _) if !is_outside => {
                    self.depth -= 1;
                    if self.depth == 0 {
                        return Ok(at + 1);
                    }
                }
                (b'"' | b'\'', _) => self.quote = Some(byte),
                _ => {}
            }
            self.previous = Some(byte);
        }
        Err(bytes.len())
    }

    /// An object here is the next game, and the one being scanned was cut short.
    fn cannot_hold_object_after(&self, previous: u8) -> bool {
        self.in_object && previous != b':' && (self.depth == 1 || !b"[(,".contains(&previous))
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.depth == 0
    }
}

/// The length of the member of a list or object that `bytes` starts with; none if it is cut short.
pub(crate) fn value_length(bytes: &[u8]) -> Option<usize> {
    let mut scan = JsonScan { is_member: true, ..JsonScan::default() };
    let (Ok(length) | Err(length)) = scan.value_end(bytes, 0);
    (scan.is_complete() && scan.quote.is_none()).then_some(length)
}
