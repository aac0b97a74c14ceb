//! What a file's header says about all of its geometry.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use arrow_array::BinaryArray;
use flatcl_geo::wkb::{Coords, Header, Visitor, walk};

use super::{GeometryColumn, Origin, WkbBuilder, xy};
use crate::figure::{Dims, Extent, Figure, Kind, type_of};

pub struct Census {
    pub types: BTreeSet<(Kind, Dims)>,
    pub extent: Extent,
    /// Some WKB is spelled in a way that not every reader takes.
    unusual: bool,
}

/// Takes the census of one row.
struct Row<'a> {
    census: &'a mut Census,
    own: Option<(Kind, Dims)>,
}

impl Visitor for Row<'_> {
    fn begin(&mut self, header: Header) {
        let (kind, dims) = type_of(header);
        let (_, outermost) = *self.own.get_or_insert((kind, dims));
        self.census.unusual |= header.extended || !header.little_endian || dims != outermost;
    }

    fn coords(&mut self, coords: Coords<'_>) {
        coords.xy().for_each(|[x, y]| self.census.extent.add(x, y));
    }
}

impl GeometryColumn {
    pub fn census(&self, origin: &Origin) -> Result<Census> {
        let mut census = Census::new();
        match self {
            Self::Wkb(rows) => {
                let mut previous = None;
                for (row, bytes) in rows.iter().enumerate() {
                    let Some(bytes) = bytes else { continue };
                    let mut visitor = Row { census: &mut census, own: None };
                    let len = walk(bytes, &mut visitor).with_context(|| origin.row(row))?;
                    let own = visitor.own;
                    census.types.extend(own.filter(|_| own != previous));
                    census.unusual |= len != bytes.len();
                    previous = own;
                }
            }
            Self::Points(points) => {
                let mut present =
                    xy(points).iter().enumerate().filter(|(row, _)| !self.is_null(*row)).peekable();
                census.types.extend(present.peek().map(|_| (Kind::Point, Dims::default())));
                present.for_each(|(_, &[x, y])| census.extent.add(x, y));
            }
            Self::Absent => {}
        }
        Ok(census)
    }

    /// The rows as little-endian ISO WKB, with their census.
    pub fn standard_wkb(&self, origin: &Origin) -> Result<(BinaryArray, Census)> {
        let census = self.census(origin)?;
        match self {
            Self::Wkb(_) if census.unusual => {
                let (mut rows, mut census) = (WkbBuilder::default(), Census::new());
                for row in 0..self.len() {
                    rows.push(self.figure(row)?.as_ref().inspect(|figure| census.add(figure)))?;
                }
                Ok((rows.finish(), census))
            }
            Self::Wkb(rows) => Ok((rows.clone(), census)),
            Self::Points(points) => {
                let (mut rows, mut wkb) = (WkbBuilder::with_capacity(21 * self.len()), [0; 21]);
                wkb[..2].fill(1);
                for (row, point) in xy(points).iter().enumerate() {
                    wkb[5..].copy_from_slice(point.map(f64::to_le_bytes).as_flattened());
                    rows.push_wkb((!self.is_null(row)).then_some(&wkb))?;
                }
                Ok((rows.finish(), census))
            }
            Self::Absent => Ok((WkbBuilder::default().finish(), census)),
        }
    }
}

impl Census {
    pub fn new() -> Census {
        Census { types: BTreeSet::new(), extent: Extent::EMPTY, unusual: false }
    }

    pub fn add(&mut self, figure: &Figure) {
        self.types.insert((figure.kind, figure.dims));
        self.extent = self.extent.union(figure.extent());
    }

    pub fn merge(&mut self, other: Census) {
        self.types.extend(other.types);
        self.extent = self.extent.union(other.extent);
    }

    /// The kind of every geometry, if they all have the same.
    pub fn kind(&self) -> Option<Kind> {
        let (first, _) = self.types.first()?;
        self.types.iter().all(|(kind, _)| kind == first).then_some(*first)
    }

    /// The dimensions that any geometry has.
    pub fn dims(&self) -> Dims {
        self.types.iter().fold(Dims::default(), |all, (_, dims)| all.union(*dims))
    }
}
