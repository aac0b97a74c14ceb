use std::fmt;
use std::str::FromStr;

use super::matrix::Test;
use crate::pairing::Boxes;
use crate::{Error, Result};

/// A relation between two geometries, read as "left P right", with GEOS's meaning. It parses from and
/// prints as its name, such as `covered_by`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// They have a point in common, inside or on a boundary.
    Intersects,
    /// They have no point in common.
    Disjoint,
    /// The right lies in the left, and not only on its boundary.
    Contains,
    /// The left lies in the right, and not only on its boundary.
    Within,
    /// No point of the right is outside the left.
    Covers,
    /// No point of the left is outside the right.
    CoveredBy,
    /// They meet, but only on a boundary.
    Touches,
    /// The one of lower dimension is partly inside the other, or two lines cross at points.
    Crosses,
    /// They are of one dimension, and share a part of it, but neither covers the other.
    Overlaps,
    /// They are the same set of points, whatever their vertices.
    Equals,
}

impl Predicate {
    /// All ten.
    pub const ALL: [Self; 10] = [
        Self::Intersects,
        Self::Disjoint,
        Self::Contains,
        Self::Within,
        Self::Covers,
        Self::CoveredBy,
        Self::Touches,
        Self::Crosses,
        Self::Overlaps,
        Self::Equals,
    ];

    /// Its name, such as `covered_by`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Intersects => "intersects",
            Self::Disjoint => "disjoint",
            Self::Contains => "contains",
            Self::Within => "within",
            Self::Covers => "covers",
            Self::CoveredBy => "covered_by",
            Self::Touches => "touches",
            Self::Crosses => "crosses",
            Self::Overlaps => "overlaps",
            Self::Equals => "equals",
        }
    }

    /// The one that holds with the sides changed.
    #[must_use]
    pub fn converse(self) -> Self {
        match self {
            Self::Contains => Self::Within,
            Self::Within => Self::Contains,
            Self::Covers => Self::CoveredBy,
            Self::CoveredBy => Self::Covers,
            _ => self,
        }
    }

    /// How two geometries' boxes must lie for it to hold.
    pub(super) fn boxes(self) -> Boxes {
        match self {
            Self::Disjoint => Boxes::Any,
            Self::Contains | Self::Covers => Boxes::LeftCovers,
            Self::Within | Self::CoveredBy | Self::Equals => Boxes::RightCovers,
            Self::Intersects | Self::Touches | Self::Crosses | Self::Overlaps => Boxes::Meet,
        }
    }

    /// What it asks of the matrix when the left has the lower dimension, when it has the higher, when
    /// both are lines, and otherwise. `None` if it needs no matrix.
    pub(super) fn tests(self) -> Option<[Test; 4]> {
        const MEET: &[u8; 9] = b"TT*TT****";
        let (of, never) = (Test::of, Test::NEVER);
        Some(match self {
            Self::Intersects | Self::Disjoint => return None,
            Self::Contains => [of(b"T*****FF*"); 4],
            Self::Within => [of(b"T*F**F***"); 4],
            Self::Covers => [of(b"******FF*").and_any_of(MEET); 4],
            Self::CoveredBy => [of(b"**F**F***").and_any_of(MEET); 4],
            Self::Touches => [of(b"F********").and_any_of(MEET); 4],
            Self::Crosses => [of(b"T*T******"), of(b"T*****T**"), of(b"0********"), never],
            Self::Overlaps => [never, never, of(b"1*T***T**"), of(b"T*T***T**")],
            Self::Equals => [of(b"T*F**FFF*").or_both_empty(); 4],
        })
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Predicate {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|predicate| predicate.name() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::Argument(format!("there is no predicate {name:?}, only {names}"))
        })
    }
}
