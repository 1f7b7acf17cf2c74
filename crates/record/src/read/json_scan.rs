//! Finds where a JSON value ends, even a damaged one.

/// The state of a scan, kept while more bytes are fetched.
#[derive(Default)]
pub(crate) struct JsonScan {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The last byte outside a string that is not spacing.
    previous: Option<u8>,
    in_object: bool,
}

impl JsonScan {
    /// The length of the value that `bytes` starts with, or else the offset from which to go on.
    /// Text that is no object or list runs to the end of its line.
    pub(crate) fn value_end(&mut self, bytes: &[u8], from: usize) -> Result<usize, usize> {
        for (at, &byte) in bytes.iter().enumerate().skip(from) {
            if self.in_string {
                // A string has no line breaks, so one that lacks its quote ends at the first.
                self.in_string = (self.escaped || byte != b'"') && byte != b'\n';
                self.escaped = !self.escaped && byte == b'\\';
                if byte != b'\n' {
                    continue;
                }
            }
            match (byte, self.previous) {
                (b'\n' | b'{' | b'[', Some(_)) if self.depth == 0 => return Ok(at),
                (b' ' | b'\t' | b'\r' | b'\n', _) => continue,
                (b'{', Some(previous)) if self.cannot_hold_object_after(previous) => return Ok(at),
                (b'{' | b'[', _) => {
                    self.in_object |= self.depth == 0 && byte == b'{';
                    self.depth += 1;
                }
                (b'}' | b']', _) if self.depth > 0 => {
                    self.depth -= 1;
                    if self.depth == 0 {
                        return Ok(at + 1);
                    }
                }
                (b'"', _) => self.in_string = true,
                _ => {}
            }
            self.previous = Some(byte);
        }
        Err(bytes.len())
    }

    /// An object here is the next game, and the one being scanned was cut short.
    fn cannot_hold_object_after(&self, previous: u8) -> bool {
        self.in_object && previous != b':' && (self.depth == 1 || !b"[,".contains(&previous))
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.depth == 0
    }
}
