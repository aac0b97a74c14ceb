//! Finds the features in GeoJSON of any size without parsing them: a collection, a bare feature or
//! geometry, or any number of these one after another.

use std::io::BufRead;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::pipeline::Emit;
use crate::read::records::Records;

/// Emits blocks of features. Returns how many there are, and the old-style `crs` member if any.
pub fn split(text: impl BufRead, emit: Emit<Records>) -> Result<(u64, Option<Value>)> {
    let mut splitter = Splitter { scanner: Scanner(text), records: Records::default(), crs: None };
    while let Some(byte) = splitter.scanner.peek()? {
        match byte {
            b'{' => splitter.object(emit),
            b'[' => splitter.features(emit),
            _ => Err(anyhow::anyhow!(
                "this is not GeoJSON: found {:?} where `{{` should be",
                byte as char
            )),
        }
        .with_context(|| format!("row {}", splitter.records.next_row()))?;
    }
    let rows = splitter.records.next_row();
    emit(splitter.records)?;
    Ok((rows, splitter.crs))
}

struct Splitter<R> {
    scanner: Scanner<R>,
    records: Records,
    crs: Option<Value>,
}

impl<R: BufRead> Splitter<R> {
    /// An outermost object, which is a feature itself unless it has `features`.
    fn object(&mut self, emit: Emit<Records>) -> Result<()> {
        let (mut members, mut is_collection) = (Vec::new(), false);
        self.scanner.expect(b'{')?;
        while !self.scanner.take(b'}')? {
            if !members.is_empty() {
                self.scanner.expect(b',')?;
            }
            members.push(if members.is_empty() { b'{' } else { b',' });
            let key = members.len();
            self.scanner.value(&mut members)?;
            self.scanner.expect(b':')?;
            members.push(b':');
            if &members[key..] == b"\"features\":" {
                is_collection = true;
                self.features(emit)?;
                continue;
            }
            let value = members.len();
            self.scanner.value(&mut members)?;
            if &members[key..value] == b"\"crs\":" {
                let crs: Value =
                    serde_json::from_slice(&members[value..]).context("the `crs` member")?;
                ensure!(
                    self.crs.as_ref().is_none_or(|first| *first == crs),
                    "the `crs` changes here"
                );
                self.crs = Some(crs);
            }
        }
        if is_collection {
            return Ok(());
        }
        ensure!(!members.is_empty(), "this is not GeoJSON: the object is empty");
        self.records.bytes.append(&mut members);
        self.records.bytes.push(b'}');
        self.records.end_record().map_or(Ok(()), emit)
    }

    fn features(&mut self, emit: Emit<Records>) -> Result<()> {
        self.scanner.expect(b'[')?;
        while !self.scanner.take(b']')? {
            self.scanner.value(&mut self.records.bytes)?;
            self.records.end_record().map_or(Ok(()), &mut *emit)?;
            if self.scanner.peek()? != Some(b']') {
                self.scanner.expect(b',')?;
            }
        }
        Ok(())
    }
}

const CUT_OFF: &str = "the file is cut off: the JSON ends in the middle";

struct Scanner<R>(R);

impl<R: BufRead> Scanner<R> {
    /// The next byte that is neither white space nor the record separator of RFC 8142.
    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.0.fill_buf()?.first() {
                Some(b' ' | b'\t' | b'\r' | b'\n' | 0x1e) => self.0.consume(1),
                other => return Ok(other.copied()),
            }
        }
    }

    fn take(&mut self, byte: u8) -> Result<bool> {
        let found = self.peek()?.context(CUT_OFF)? == byte;
        self.0.consume(usize::from(found));
        Ok(found)
    }

    fn expect(&mut self, byte: u8) -> Result<()> {
        if !self.take(byte)? {
            bail!(
                "the JSON has {:?} where {:?} should be",
                self.peek()?.unwrap_or_default() as char,
                byte as char
            );
        }
        Ok(())
    }

    /// Copies one value. Brackets are only counted: the parser checks them later.
    fn value(&mut self, out: &mut Vec<u8>) -> Result<()> {
        let (is_object, mut place) = (self.peek()? == Some(b'{'), Place::default());
        loop {
            let buffer = self.0.fill_buf()?;
            ensure!(!buffer.is_empty(), CUT_OFF);
            let end = if is_object { place.object_end(buffer) } else { place.end(buffer, true) };
            let length = end.unwrap_or(buffer.len());
            out.extend_from_slice(&buffer[..length]);
            self.0.consume(length);
            if end.is_some() {
                return Ok(());
            }
        }
    }
}

/// How far into a value a scan is.
#[derive(Default)]
struct Place {
    depth: usize,
    quoted: bool,
    escaped: bool,
}

impl Place {
    /// Moves through `bytes`, and gives the end of the value if that is in them.
    fn end(&mut self, bytes: &[u8], counts_arrays: bool) -> Option<usize> {
        bytes.iter().enumerate().find_map(|(at, &byte)| {
            if self.quoted {
                self.quoted = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
                return (!self.quoted && self.depth == 0).then_some(at + 1);
            }
            match byte {
                b'[' | b']' if !counts_arrays => {}
                b'"' => self.quoted = true,
                b'{' | b'[' => self.depth += 1,
                b',' | b':' | b'}' | b']' if self.depth == 0 => return Some(at),
                b'}' | b']' if self.depth == 1 => return Some(at + 1),
                b'}' | b']' => self.depth -= 1,
                _ => {}
            }
            None
        })
    }

    /// As [`Place::end`], eight bytes at a time. Only braces and quotes can end an object.
    fn object_end(&mut self, bytes: &[u8]) -> Option<usize> {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        const LOW: u64 = 0x7f * ONES;
        let (words, rest) = bytes.as_chunks::<8>();
        for (word, start) in words.iter().zip((0..).step_by(8)) {
            // A 1 in each of the word's bytes that is `byte`.
            let marks = |byte: u8| {
                let other = u64::from_le_bytes(*word) ^ (u64::from(byte) * ONES);
                !(((other & LOW) + LOW) | other) >> 7 & ONES
            };
            if self.escaped || marks(b'\\') != 0 {
                match self.end(word, false) {
                    Some(end) => return Some(start + end),
                    None => continue,
                }
            }
            // The product has in each byte the number of quotes so far.
            let quoted = (marks(b'"') + u64::from(self.quoted)).wrapping_mul(ONES) & ONES;
            self.quoted = quoted >> 56 != 0;
            let opening = marks(b'{');
            let mut braces = (opening | marks(b'}')) & !quoted;
            while braces != 0 {
                let bit = braces.trailing_zeros();
                self.depth = self.depth + 2 * (opening >> bit & 1) as usize - 1;
                if self.depth == 0 {
                    return Some(start + bit as usize / 8 + 1);
                }
                braces &= braces - 1;
            }
        }
        self.end(rest, false).map(|end| bytes.len() - rest.len() + end)
    }
}
