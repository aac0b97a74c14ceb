//! How lengths are measured in a CRS, and lengths as users type them.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use flatcl_geo::{Layer, Metric, Projection, Scale};

use super::Crs;
use crate::options::Usage;

const UNITS: [(&str, f64); 4] = [("km", 1000.0), ("m", 1.0), ("ft", 0.3048), ("mi", 1609.344)];

/// An edge of this many metres that is straight in Web Mercator stays within 2 cm of the one that is
/// straight in longitude and latitude.
const MERCATOR_EDGE: f64 = 2000.0;

/// A number that may have a unit after it.
#[derive(Clone, Copy)]
pub struct Length {
    amount: f64,
    unit: Option<(&'static str, f64)>,
}

impl Length {
    pub fn is_zero(self) -> bool {
        self.amount == 0.0
    }
}

impl FromStr for Length {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Length> {
        let text = text.trim().to_lowercase();
        let unit = UNITS.into_iter().find(|(name, _)| text.ends_with(name));
        let digits = text[..text.len() - unit.map_or(0, |(name, _)| name.len())].trim();
        let amount = digits.parse::<f64>().ok().filter(|amount| amount.is_finite());
        let amount = amount.context("give a number, with m, km, ft or mi after it if you like")?;
        ensure!(amount >= 0.0, "a length cannot be negative");
        Ok(Length { amount, unit })
    }
}

#[derive(Clone, Copy)]
pub struct Ruler {
    pub scale: Scale,
    /// The name of the unit of results and of bare numbers.
    pub unit: &'static str,
    metres_in_unit: Option<f64>,
}

impl Ruler {
    pub fn new(crs: Option<&Crs>, planar: bool) -> Result<Ruler> {
        let on_ellipsoid =
            |scale| Ruler { scale, unit: "metres on the ellipsoid", metres_in_unit: Some(1.0) };
        Ok(match crs {
            Some(crs) if !planar && crs.is_geographic() => {
                ensure!(
                    !crs.is_unusual_lon_lat(),
                    "{crs} is not in degrees on the Earth, so it cannot be measured in metres: \
                     --planar takes its coordinates as they are"
                );
                on_ellipsoid(Scale::Geodesic)
            }
            Some(crs) if !planar && crs.is_web_mercator() => on_ellipsoid(Scale::WebMercator),
            _ => Ruler {
                scale: Scale::Planar,
                unit: crs.map_or("the coordinates' unit", Crs::unit),
                metres_in_unit: crs.and_then(Crs::metres_in_unit),
            },
        })
    }

    pub fn metric(self) -> Metric {
        if self.scale == Scale::Planar { Metric::Planar } else { Metric::Geodesic }
    }

    /// What a summary adds if its results have a unit.
    pub fn phrase(self, has_unit: bool) -> String {
        if has_unit { format!(", in {}", self.unit) } else { String::new() }
    }

    /// A length in this ruler's unit.
    pub fn convert(self, Length { amount, unit }: Length) -> Result<f64> {
        match (unit, self.metres_in_unit) {
            (None, _) => Ok(amount),
            (Some((_, metres)), Some(own)) => Ok(amount * metres / own),
            (Some((name, _)), None) if self.unit == "degrees" => bail!(Usage(format!(
                "{amount}{name} cannot be turned into degrees: give a bare number, or leave out --planar"
            ))),
            (Some((name, _)), None) => bail!(
                "{amount}{name} cannot be converted, as the coordinates' unit is not known: give a \
                 bare number, or their CRS with --crs"
            ),
        }
    }

    /// Refuses longitudes and latitudes whose edges are in doubt.
    pub fn check(self, layer: &Layer) -> flatcl_geo::Result<()> {
        if self.scale == Scale::Geodesic { layer.check_lon_lat() } else { Ok(()) }
    }

    /// The same vertices, in the coordinates that [`Ruler::metric`] takes.
    pub fn vertices(self, layer: &Layer) -> flatcl_geo::Result<Layer> {
        match self.scale {
            Scale::WebMercator => layer.unproject(Projection::WebMercator),
            _ => Ok(layer.clone()),
        }
    }

    /// As [`Ruler::vertices`], with enough more that the edges keep their course.
    pub fn outlines(self, layer: &Layer) -> flatcl_geo::Result<Layer> {
        match self.scale {
            Scale::WebMercator => self.vertices(&layer.densify(MERCATOR_EDGE, Metric::Planar)?),
            _ => Ok(layer.clone()),
        }
    }
}
