//! GeoJSON geometry objects.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Dims, Figure, Kind, Vertex, check_nesting, push_number};

/// A geometry object, as far as it can be read in one pass.
#[derive(Default)]
pub struct Object<'a> {
    kind: Option<Name<'a>>,
    figure: Option<Figure>,
    /// Coordinates that come before `type` are kept as text until that is known.
    coordinates: Option<&'a RawValue>,
    geometries: Option<Vec<&'a RawValue>>,
}

/// A string that is borrowed unless it has escapes.
#[derive(Deserialize)]
pub struct Name<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Object::default())
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a GeoJSON geometry")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(Name(key)) = members.next_key()? {
            match &*key {
                "type" if self.kind.is_some() => return Err(de::Error::duplicate_field("type")),
                "type" => self.kind = Some(members.next_value()?),
                "coordinates" => match self.kind.as_ref().and_then(|own| Kind::from_name(&own.0)) {
                    None | Some(Kind::GeometryCollection) => {
                        self.coordinates = members.next_value()?
                    }
                    Some(kind) => self.figure = Some(members.next_value_seed(Coordinates(kind))?),
                },
                "geometries" => self.geometries = members.next_value()?,
                _ => _ = members.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}

/// The parser sees a piece of the file, so its line numbers would mislead.
pub fn without_position(error: serde_json::Error) -> anyhow::Error {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let hint =
        if cause == "expected value" { " (JSON has null, but no NaN or Infinity)" } else { "" };
    anyhow!("invalid GeoJSON: {cause}{hint}")
}

pub fn parse(json: &str) -> Result<Object<'_>> {
    serde_json::from_str(json).map_err(without_position)
}

pub fn read(object: Object) -> Result<Figure> {
    read_nested(object, 0)
}

fn read_nested(object: Object, depth: usize) -> Result<Figure> {
    check_nesting(depth)?;
    if let Some(figure) = object.figure {
        return Ok(figure);
    }
    let Name(name) = object.kind.context("a geometry has no `type`")?;
    let kind = Kind::from_name(&name)
        .with_context(|| format!("{name:?} is not a GeoJSON geometry type"))?;
    if kind == Kind::GeometryCollection {
        let members = object.geometries.context("a GeometryCollection has no `geometries`")?;
        let parts = members.iter().map(|member| read_nested(parse(member.get())?, depth + 1));
        return Ok(Figure::of_parts(kind, Dims::default(), parts.collect::<Result<_>>()?));
    }
    let coordinates =
        object.coordinates.with_context(|| format!("a {} has no `coordinates`", kind.name()))?;
    Coordinates(kind)
        .deserialize(&mut serde_json::Deserializer::from_str(coordinates.get()))
        .map_err(without_position)
}

/// The nested arrays of one kind of geometry.
struct Coordinates(Kind);

impl<'de> DeserializeSeed<'de> for Coordinates {
    type Value = Figure;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Figure, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Coordinates {
    type Value = Figure;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the coordinates of a {}", self.0.name())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Figure, A::Error> {
        let mut figure = Figure::of_parts(self.0, Dims::default(), Vec::new());
        if self.0 == Kind::Point {
            let found = Position.visit_seq(items)?;
            return Ok(found.map_or(figure, |(dims, vertex)| Figure::point(dims, vertex)));
        }
        if let Some(kind) = self.0.part() {
            while let Some(part) = items.next_element_seed(Coordinates(kind))? {
                figure.dims = figure.dims.union(part.dims);
                figure.parts.push(part);
            }
            return Ok(figure);
        }
        while let Some(found) = items.next_element_seed(Position)? {
            let (dims, vertex) =
                found.ok_or_else(|| de::Error::custom("a position has no numbers"))?;
            figure.dims = figure.dims.union(dims);
            figure.vertices.push(vertex);
        }
        Ok(figure)
    }
}

/// An array of numbers, which may be empty.
struct Position;

impl<'de> DeserializeSeed<'de> for Position {
    type Value = Option<(Dims, Vertex)>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Position {
    type Value = Option<(Dims, Vertex)>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a position")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let (mut vertex, mut count) = ([0.0; 4], 0);
        while let Some(number) = items.next_element()? {
            if let Some(place) = vertex.get_mut(count) {
                *place = number;
            }
            count += 1;
        }
        match count {
            1 => Err(de::Error::custom("a position has only one number")),
            _ => Ok((count > 0).then_some((Dims { z: count > 2, m: count > 3 }, vertex))),
        }
    }
}

/// Writes `figure` with its rings wound as RFC 7946 asks. GeoJSON has no place for M.
pub fn write(figure: &Figure, out: &mut Vec<u8>) -> Result<()> {
    out.extend_from_slice(b"{\"type\":\"");
    out.extend_from_slice(figure.kind.name().as_bytes());
    if figure.kind == Kind::GeometryCollection {
        out.extend_from_slice(b"\",\"geometries\":");
        array(&figure.parts, out, write)?;
    } else {
        out.extend_from_slice(b"\",\"coordinates\":");
        coordinates(figure, Dims { z: figure.dims.z, m: false }, out)?;
    }
    out.push(b'}');
    Ok(())
}

fn coordinates(figure: &Figure, dims: Dims, out: &mut Vec<u8>) -> Result<()> {
    let position = |vertex: &Vertex, out: &mut Vec<u8>| {
        array(dims.axes(), out, |&axis, out| {
            ensure!(
                vertex[axis].is_finite(),
                "GeoJSON cannot hold the coordinate {}",
                vertex[axis]
            );
            push_number(out, vertex[axis]);
            Ok(())
        })
    };
    match (figure.kind, figure.vertices.first()) {
        (Kind::Point, Some(vertex)) => position(vertex, out),
        (Kind::Point | Kind::LineString, _) => array(&figure.vertices, out, position),
        (Kind::Polygon, _) => array(figure.parts.iter().enumerate(), out, |(index, ring), out| {
            match (index == 0) == (ring.winding() < 0.0) {
                true => array(ring.vertices.iter().rev(), out, position),
                false => array(&ring.vertices, out, position),
            }
        }),
        _ => {
            let parts = figure.parts.iter().filter(|part| !part.is_empty());
            array(parts, out, |part, out| coordinates(part, dims, out))
        }
    }
}

fn array<T>(
    items: impl IntoIterator<Item = T>,
    out: &mut Vec<u8>,
    mut write: impl FnMut(T, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    out.push(b'[');
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(item, out)?;
    }
    out.push(b']');
    Ok(())
}
