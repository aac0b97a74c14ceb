//! Well-known text, as the standard, GDAL and PostGIS spell it, and WKB in hexadecimal.
//!
//! The `wkt` crate is not used: it silently drops what follows a geometry, overflows the stack on deep
//! collections, and refuses `POINT (1 2 3)` and an empty point among several, which GDAL writes.

use anyhow::{Context, Result, anyhow, ensure};

use super::{Dims, Figure, Kind, Vertex, check_nesting, push_number};

/// Whether a table's cell starts as a geometry does.
pub fn looks_like_geometry(text: &str) -> bool {
    let mut parser = Parser::new(text);
    let wkt = parser.tag().is_ok_and(|(kind, _)| {
        // "Point (north end)" is a place's name.
        let in_words =
            kind == Kind::Point && !parser.rest.contains(|letter: char| letter.is_ascii_digit());
        parser.take("EMPTY") || (parser.take("(") && !in_words)
    });
    wkt || from_hex(text.trim()).is_some_and(|wkb| Figure::from_wkb(&wkb).is_ok())
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    if !(text.starts_with("01") || text.starts_with("00")) || text.len() < 18 {
        return None;
    }
    (0..text.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok())
        .collect()
}

impl Figure {
    pub fn from_text(text: &str) -> Result<Figure> {
        if let Some(wkb) = from_hex(text) {
            return Figure::from_wkb(&wkb);
        }
        let mut parser = Parser::new(text);
        let figure = parser.figure(0)?;
        ensure!(parser.rest.trim().is_empty(), parser.expected("the end"));
        Ok(figure)
    }

    pub fn write_wkt(&self, out: &mut Vec<u8>) {
        out.extend(self.kind.name().bytes().map(|letter| letter.to_ascii_uppercase()));
        out.extend_from_slice(self.dims.suffix().as_bytes());
        out.push(b' ');
        self.write_wkt_body(self.dims, out);
    }

    fn write_wkt_body(&self, dims: Dims, out: &mut Vec<u8>) {
        if self.vertices.is_empty() && self.parts.is_empty() {
            return out.extend_from_slice(b"EMPTY");
        }
        out.push(b'(');
        for vertex in &self.vertices {
            for &axis in dims.axes() {
                push_number(out, vertex[axis]);
                out.push(b' ');
            }
            out.pop();
            out.extend_from_slice(b", ");
        }
        for part in &self.parts {
            match self.kind {
                Kind::GeometryCollection => part.write_wkt(out),
                _ => part.write_wkt_body(dims, out),
            }
            out.extend_from_slice(b", ");
        }
        out.truncate(out.len() - 2);
        out.push(b')');
    }
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        let mut parser = Parser { rest: text };
        if parser.take("SRID=") {
            parser.rest = parser.rest.split_once(';').map_or(parser.rest, |(_, rest)| rest);
        }
        parser
    }

    fn figure(&mut self, depth: usize) -> Result<Figure> {
        check_nesting(depth)?;
        let (kind, mut dims) = self.tag()?;
        self.body(kind, &mut dims, depth)
    }

    /// The type, and the dimensions if the text states them.
    fn tag(&mut self) -> Result<(Kind, Option<Dims>)> {
        let named = Kind::NAMED.iter().find(|(_, name)| self.take(name));
        let (kind, _) = named.ok_or_else(|| self.expected("a geometry type"))?;
        let dims = Dims { z: self.take("Z"), m: self.take("M") };
        Ok((*kind, (dims.z || dims.m).then_some(dims)))
    }

    fn body(&mut self, kind: Kind, dims: &mut Option<Dims>, depth: usize) -> Result<Figure> {
        let mut figure = Figure::of_parts(kind, Dims::default(), Vec::new());
        if !self.take("EMPTY") {
            ensure!(self.take("("), self.expected("`(`"));
            loop {
                match (kind, kind.part()) {
                    (Kind::Point | Kind::LineString, _) => figure.vertices.push(self.vertex(dims)?),
                    (Kind::MultiPoint, _)
                        if !self.rest.trim_start().starts_with(['(', 'E', 'e']) =>
                    {
                        let vertex = self.vertex(dims)?;
                        figure.parts.push(Figure::point(dims.unwrap_or_default(), vertex));
                    }
                    (_, Some(part)) => figure.parts.push(self.body(part, dims, depth)?),
                    (_, None) => figure.parts.push(self.figure(depth + 1)?),
                }
                if kind == Kind::Point || !self.take(",") {
                    break;
                }
            }
            ensure!(self.take(")"), self.expected("`)`"));
        }
        let dims = dims.unwrap_or_default();
        Ok(match figure.vertices[..] {
            [vertex] if kind == Kind::Point => Figure::point(dims, vertex),
            _ => Figure { vertices: figure.vertices, ..Figure::of_parts(kind, dims, figure.parts) },
        })
    }

    /// Where no dimensions are stated, the first vertex settles them.
    fn vertex(&mut self, dims: &mut Option<Dims>) -> Result<Vertex> {
        let end = self.rest.bytes().position(|byte| byte == b',' || byte == b')');
        let (text, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let dims = *dims.get_or_insert_with(|| {
            let count = text.split_ascii_whitespace().count();
            Dims { z: count > 2, m: count > 3 }
        });
        let wrong = || self.expected(&format!("{} numbers", dims.axes().len()));
        let mut words = text.split_ascii_whitespace();
        let mut vertex = [0.0; 4];
        for &axis in dims.axes() {
            vertex[axis] = words.next().and_then(|word| word.parse().ok()).with_context(wrong)?;
        }
        ensure!(words.next().is_none(), wrong());
        self.rest = rest;
        Ok(vertex)
    }

    fn take(&mut self, word: &str) -> bool {
        self.rest = self.rest.trim_start();
        let found =
            self.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        if found {
            self.rest = &self.rest[word.len()..];
        }
        found
    }

    fn expected(&self, what: &str) -> anyhow::Error {
        match self.rest.trim().chars().take(30).collect::<String>() {
            found if found.is_empty() => anyhow!("the WKT ends where {what} should be"),
            found => anyhow!("the WKT has {found:?} where {what} should be"),
        }
    }
}
