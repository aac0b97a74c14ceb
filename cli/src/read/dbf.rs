//! A Shapefile's attribute table.
//!
//! The `dbase` crate is not used: it narrows `F` fields to `f32`, rounds long whole numbers, and
//! hides deleted records, which the shapes must stay in step with.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use arrow_schema::{DataType, Field};
use encoding_rs::{DecoderResult, Encoding};

use crate::table::Cell;

const HEADER: usize = 32;

pub struct Table {
    pub rows: u32,
    pub header_size: usize,
    pub record_size: usize,
    pub columns: Vec<Column>,
    encoding: &'static Encoding,
}

pub struct Column {
    pub field: Field,
    code: u8,
    bytes: Range<usize>,
}

impl Table {
    pub fn read_header(file: &mut impl Read, stated: Option<&'static Encoding>) -> Result<Table> {
        let mut fixed = [0; HEADER];
        file.read_exact(&mut fixed).context("the header is cut off")?;
        let size = |at: usize| usize::from(u16::from_le_bytes([fixed[at], fixed[at + 1]]));
        let (header_size, record_size) = (size(8), size(10));
        ensure!(header_size >= HEADER && record_size > 0, "this is not a dBase table");
        let mut descriptors = vec![0; header_size - HEADER];
        file.read_exact(&mut descriptors).context("the header is cut off")?;
        let encoding = stated.unwrap_or(language_encoding(fixed[29]));
        let (mut columns, mut start) = (Vec::new(), 1);
        for descriptor in
            descriptors.chunks_exact(HEADER).take_while(|descriptor| descriptor[0] != b'\r')
        {
            let name = descriptor[..11].split(|&byte| byte == 0).next().unwrap_or_default();
            let (code, width, decimals) =
                (descriptor[11], usize::from(descriptor[16]), descriptor[17]);
            let data_type = match (code, decimals) {
                (b'N', 0) if width <= 9 => DataType::Int32,
                (b'N', 0) if width <= 20 => DataType::Int64,
                (b'N' | b'F', _) => DataType::Float64,
                (b'I', _) if width == 4 => DataType::Int32,
                (b'L', _) => DataType::Boolean,
                (b'D', _) => DataType::Date32,
                _ => DataType::Utf8,
            };
            let field =
                Field::new(encoding.decode_without_bom_handling(name).0.trim(), data_type, true);
            columns.push(Column { field, code, bytes: start..start + width });
            start += width;
        }
        ensure!(start <= record_size, "its fields are wider than its records");
        let rows = u32::from_le_bytes([fixed[4], fixed[5], fixed[6], fixed[7]]);
        Ok(Table { rows, header_size, record_size, columns, encoding })
    }

    pub fn cell<'a>(&self, record: &'a [u8], column: &Column) -> Result<Cell<'a>> {
        let raw = &record[column.bytes.clone()];
        if let (b'I', Ok(bytes)) = (column.code, raw.try_into()) {
            return Ok(Cell::Int(i32::from_le_bytes(bytes).into()));
        }
        let raw = &raw[..memchr::memchr(0, raw).unwrap_or(raw.len())];
        let raw = without_padding(raw).trim_ascii();
        let data_type = column.field.data_type();
        if raw.is_empty() || (data_type.is_numeric() && raw[0] == b'*') {
            return Ok(Cell::Null);
        }
        let name = column.field.name();
        let text = self.decode(raw, raw.len() == column.bytes.len()).with_context(|| {
            let encoding = self.encoding.name();
            format!("`{name}` is not {encoding} text: --encoding names the right encoding")
        })?;
        let wrong = || {
            format!("`{name}` should be {data_type} but is {text:?}; --columns can leave it out")
        };
        Ok(match data_type {
            DataType::Int32 | DataType::Int64 => {
                let whole = text
                    .split_once('.')
                    .filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'))
                    .map_or(&*text, |(whole, _)| whole);
                Cell::Int(whole.parse().ok().with_context(wrong)?)
            }
            DataType::Float64 => {
                let number = text.parse().or_else(|_| text.replace(',', ".").parse());
                Cell::Float(number.ok().with_context(wrong)?)
            }
            DataType::Boolean if b"TtYy1".contains(&raw[0]) => Cell::Bool(true),
            DataType::Boolean if b"FfNn0".contains(&raw[0]) => Cell::Bool(false),
            DataType::Boolean => Cell::Null,
            DataType::Date32 if raw.iter().all(|&digit| digit == b'0') => Cell::Null,
            _ => Cell::Text(text),
        })
    }

    /// Writers cut text at the field's width, even inside its last character.
    fn decode<'a>(&self, raw: &'a [u8], may_be_cut: bool) -> Option<Cow<'a, str>> {
        self.encoding.decode_without_bom_handling_and_without_replacement(raw).or_else(|| {
            let mut decoder = self.encoding.new_decoder_without_bom_handling();
            let mut text = String::with_capacity(3 * raw.len() + 4);
            let (outcome, _) = decoder.decode_to_string_without_replacement(raw, &mut text, false);
            (may_be_cut && outcome == DecoderResult::InputEmpty).then_some(text.into())
        })
    }
}

/// Most of a table is spaces after its text, so they are passed over eight at a time.
fn without_padding(mut raw: &[u8]) -> &[u8] {
    while let Some(rest) = raw.strip_suffix(&[b' '; 8]) {
        raw = rest;
    }
    raw
}

/// The encoding that the header's language byte stands for. Unmarked tables are Latin-1.
fn language_encoding(language: u8) -> &'static Encoding {
    match language {
        0x13 | 0x7b => encoding_rs::SHIFT_JIS,
        0x26 | 0x65 => encoding_rs::IBM866,
        0x4d | 0x7a => encoding_rs::GBK,
        0x4e | 0x79 => encoding_rs::EUC_KR,
        0x4f | 0x78 => encoding_rs::BIG5,
        0x50 | 0x7c => encoding_rs::WINDOWS_874,
        0x7d => encoding_rs::WINDOWS_1255,
        0x7e => encoding_rs::WINDOWS_1256,
        0xc8 => encoding_rs::WINDOWS_1250,
        0xc9 => encoding_rs::WINDOWS_1251,
        0xca => encoding_rs::WINDOWS_1254,
        0xcb => encoding_rs::WINDOWS_1253,
        0xcc => encoding_rs::WINDOWS_1257,
        _ => encoding_rs::WINDOWS_1252,
    }
}

/// The encoding that a `.cpg` file names, often as a bare code page.
pub fn named_encoding(cpg: &str) -> Result<&'static Encoding> {
    let name = cpg.trim().to_lowercase();
    let page = name.trim_start_matches("ansi").trim_start_matches("cp").trim();
    let label = match page {
        "65001" => "utf-8".to_owned(),
        "932" => "shift_jis".to_owned(),
        "936" => "gbk".to_owned(),
        "949" => "euc-kr".to_owned(),
        "950" => "big5".to_owned(),
        _ if page.starts_with("8859") => format!("iso{page}").replace("iso8859-", "iso8859"),
        _ => format!("windows-{page}"),
    };
    Encoding::for_label(name.as_bytes()).or(Encoding::for_label(label.as_bytes())).with_context(
        || format!("the .cpg file names the unknown encoding {name:?}: --encoding overrides it"),
    )
}
