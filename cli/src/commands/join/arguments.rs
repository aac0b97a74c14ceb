//! The command line of `flatcl join`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use flatcl_geo::Predicate;

use crate::commands::two_inputs::TwoInputs;
use crate::crs::Length;
use crate::options::WriteOptions;
use crate::read::Request;

const EXAMPLES: &str = "Examples:
  flatcl join cities.csv countries.geojson --predicate within
  flatcl join fixes.csv districts.shp --count -o map.png
  flatcl join trips/ zones.gpkg --count --sum fare --mean tip -o fares.gpkg
  flatcl join schools.csv roads.fgb --distance 500m --how anti
  flatcl join stops.csv stops.csv --nearest 3 --exclude-self --pairs";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Files, folders, or - for standard input. They are streamed
    #[arg(required = true)]
    pub left: Vec<PathBuf>,
    /// A file or folder, which is held in memory
    pub right: PathBuf,
    /// What makes a match, read as "left P right"
    #[arg(long, value_name = "P", default_value = "intersects", value_parser = predicates(), group = "relation")]
    pub predicate: Predicate,
    /// Match what lies within this distance, such as 250, 500m, 2km or 500ft
    #[arg(long, value_name = "D", group = "relation", allow_negative_numbers = true)]
    pub distance: Option<Length>,
    /// Match each left row to its K nearest right rows; ties go to the lower row
    #[arg(long, value_name = "K", group = "relation", value_parser = clap::value_parser!(u32).range(1..))]
    pub nearest: Option<u32>,
    /// With --nearest, keep every row that is as near as the Kth
    #[arg(long, requires = "nearest", conflicts_with_all = ["predicate", "distance"])]
    pub all_ties: bool,
    /// With --nearest, look no further than this
    #[arg(long, value_name = "D", requires = "nearest", conflicts_with_all = ["predicate", "distance"], allow_negative_numbers = true)]
    pub max_distance: Option<Length>,
    /// With --nearest, pass over the row itself or, where the inputs differ, an equal geometry
    #[arg(long, requires = "nearest", conflicts_with_all = ["predicate", "distance"])]
    pub exclude_self: bool,
    /// Which left rows to keep
    #[arg(long, default_value = "inner", conflicts_with = "summary")]
    pub how: How,
    /// Print the row numbers of each match, from 0
    #[arg(long, conflicts_with = "summary")]
    pub pairs: bool,
    #[command(flatten)]
    pub summary: Summary,
    /// Take longitude and latitude, or Web Mercator, as plain x and y
    #[arg(long)]
    pub planar: bool,
    #[command(flatten)]
    pub inputs: TwoInputs,
    #[command(flatten)]
    pub write: WriteOptions,
}

#[derive(Args)]
#[group(id = "summary", multiple = true)]
pub struct Summary {
    /// Print each right row with the number of its matches
    #[arg(long)]
    pub count: bool,
    /// Print each right row with the sum of a left column over its matches
    #[arg(long, value_name = "COLUMN")]
    pub sum: Vec<String>,
    /// The same, with the mean
    #[arg(long, value_name = "COLUMN")]
    pub mean: Vec<String>,
    /// The same, with the least value
    #[arg(long, value_name = "COLUMN")]
    pub min: Vec<String>,
    /// The same, with the greatest value
    #[arg(long, value_name = "COLUMN")]
    pub max: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum How {
    /// One row for each match
    Inner,
    /// Those, and each left row without a match
    Left,
    /// Only the left rows without a match
    Anti,
}

/// An index cannot find what is disjoint.
fn predicates() -> impl TypedValueParser<Value = Predicate> {
    let joinable = Predicate::ALL.into_iter().filter(|own| *own != Predicate::Disjoint);
    PossibleValuesParser::new(joinable.map(Predicate::name))
        .try_map(|name| name.parse::<Predicate>())
}

impl Arguments {
    /// The left columns that are summed, averaged or compared.
    pub fn numbers(&self) -> Vec<String> {
        let Summary { sum, mean, min, max, .. } = &self.summary;
        [&sum[..], mean, min, max].concat()
    }

    /// Whether the result has one row for each right row.
    pub fn is_summary(&self) -> bool {
        self.summary.count || !self.numbers().is_empty()
    }

    /// Leaves out the attributes that the result does not show.
    pub fn narrow(&self, left: &mut Request, right: &mut Request) {
        if self.is_summary() || self.pairs {
            left.numbers = self.numbers();
            left.columns = Some(self.numbers());
        }
        if self.pairs || self.how == How::Anti {
            right.columns = Some(Vec::new());
        }
    }
}
