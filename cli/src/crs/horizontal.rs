//! The horizontal part of a CRS, taken apart into a datum and a projection.

use anyhow::{Context, Result, ensure};

use super::proj::{Direction, NO_STEPS, Object, Pipeline};

pub struct Horizontal {
    pub crs: Object,
    /// The whole CRS, if it declares its own datum shift.
    bound: Option<Object>,
}

/// How a CRS counts longitude and latitude.
#[derive(Clone, Copy)]
pub struct Angles {
    degrees_in_unit: f64,
    /// In degrees from Greenwich.
    meridian: f64,
}

impl Angles {
    /// The same place in degrees from Greenwich.
    pub fn to_degrees(self, [lon, lat]: [f64; 2]) -> [f64; 2] {
        [lon * self.degrees_in_unit + self.meridian, lat * self.degrees_in_unit]
    }

    /// So many degrees, in its unit.
    pub fn in_unit(self, degrees: f64) -> f64 {
        degrees / self.degrees_in_unit
    }
}

impl Horizontal {
    pub fn parse(text: &str) -> Result<Horizontal> {
        Horizontal::of(&Object::parse(text)?)
    }

    pub fn of(whole: &Object) -> Result<Horizontal> {
        if whole.is_compound() {
            return Horizontal::of(&whole.first_part()?);
        }
        if whole.is_bound() {
            return Ok(Horizontal {
                bound: Some(whole.in_2d()?),
                ..Horizontal::of(&whole.unbound()?)?
            });
        }
        let crs = whole.in_2d()?;
        ensure!(crs.axes()?.0 == 2, "it has no horizontal part");
        Ok(Horizontal { crs, bound: None })
    }

    /// The longitude and latitude of its datum, with the shift that it declares.
    pub fn base(&self) -> Result<Object> {
        let base = self.crs.base().context("it is not tied to the Earth")?;
        match &self.bound {
            Some(bound) => base.bound_as(bound),
            None => Ok(base),
        }
    }

    /// Those of its base.
    pub fn angles(&self) -> Result<Angles> {
        let base = self.crs.base()?;
        // Definitions round the radians in a degree, and those in a grad.
        let degrees_in_unit = (base.axes()?.2.to_degrees() * 1e9).round() / 1e9;
        Ok(Angles { degrees_in_unit, meridian: base.meridian()?.to_degrees() })
    }

    /// The steps from its base, unless it is longitude and latitude.
    pub fn projection(&self) -> Result<Option<String>> {
        if self.crs.axes()?.1 {
            return Ok(None);
        }
        let found = self.crs.base()?.operations_to(&self.crs);
        found.first().context("PROJ does not have its projection method")?.steps().map(Some)
    }

    /// Whether their bases are one CRS. PROJ alone takes a datum called "unknown" for any.
    pub fn has_base_of(&self, other: &Horizontal) -> bool {
        let bases = self.base().ok().zip(other.base().ok());
        self.has_datum_of(other) && bases.is_some_and(|(a, b)| a.is_equivalent_to(&b))
    }

    fn has_datum_of(&self, other: &Horizontal) -> bool {
        let datum = |own: &Horizontal| own.crs.base().and_then(|base| base.datum()).ok();
        datum(self).zip(datum(other)).is_some_and(|(a, b)| {
            a.is_equivalent_to(&b) && (a.name() == "unknown") == (b.name() == "unknown")
        })
    }

    /// Whether coordinates mean the same in both, however their parameters are named or rounded.
    pub fn is_same_as(&self, other: &Horizontal) -> bool {
        let lands_alike = || self.lands_alike(other).unwrap_or(false);
        if !self.has_datum_of(other) {
            return lands_alike() && self.needs_no_shift_to(other).unwrap_or(false);
        }
        let shifts_agree = self.bound.is_none() || other.bound.is_none() || self.has_base_of(other);
        shifts_agree && (self.crs.is_equivalent_to(&other.crs) || lands_alike())
    }

    /// The registry moves national grids from ETRS89 to each country's own name for it, such as
    /// EUREF-FIN, and files keep the older name.
    fn needs_no_shift_to(&self, other: &Horizontal) -> Result<bool> {
        let shifts = self.crs.base()?.operations_to(&other.crs.base()?);
        Ok(shifts.first().is_some_and(|best| {
            best.accuracy().is_some_and(|metres| metres <= 0.1)
                && best.steps().is_ok_and(|steps| steps == NO_STEPS)
        }))
    }

    /// Whether places all over the globe land within a thousandth of a unit of each other.
    fn lands_alike(&self, other: &Horizontal) -> Result<bool> {
        let [Some(a), Some(b)] = [self.landings()?, other.landings()?] else { return Ok(false) };
        let mut both = a.into_iter().zip(b).filter_map(|(a, b)| a.zip(b)).peekable();
        let close = |([ax, ay], [bx, by]): ([f64; 2], [f64; 2])| {
            (ax - bx).hypot(ay - by) <= 1e-3 + 1e-10 * ax.hypot(ay)
        };
        Ok(both.peek().is_some() && both.all(close))
    }

    fn landings(&self) -> Result<Option<Vec<Option<[f64; 2]>>>> {
        let Some(steps) = self.projection()? else { return Ok(None) };
        let (pipeline, angles) = (Pipeline::new(&steps)?, self.angles()?);
        let places = (-17..=17).flat_map(|lon| (-4..=4).map(move |lat| [lon * 10, lat * 20]));
        let land = |place: [i32; 2]| {
            pipeline.run(Direction::Forward, place.map(|own| angles.in_unit(own.into()))).ok()
        };
        Ok(Some(places.map(land).collect()))
    }
}
