//! Moves longitude and latitude from one datum to another.
//!
//! The registry has several shifts between most datums, each for its own area. One is chosen for
//! each vertex, so a vertex lands in the same spot whichever row or file it is in. PROJ can choose
//! too, but where no area fits it takes any shift, however far off that is.

use std::cell::OnceCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, anyhow};

use super::Crs;
use super::horizontal::Angles;
use super::proj::{Area, Direction, Pipeline};

/// Areas of use hug coasts and borders; data strays this many degrees past them.
const MARGIN: f64 = 1.0;

/// A shift of under this many degrees, about 5 m, is used outside its area too: datums that agree
/// so well, such as NAD83 and WGS 84, do so everywhere.
const SLIGHT: f64 = 5e-5;

pub struct DatumShift {
    ends: [Crs; 2],
    direct: Leg,
    /// To WGS 84 and on from there, for places without a direct shift.
    indirect: OnceLock<Option<[Leg; 2]>>,
}

/// The shifts between two datums, best first.
struct Leg {
    shifts: Vec<Shift>,
    angles: [Angles; 2],
}

struct Shift {
    name: String,
    steps: String,
    metres: Option<f64>,
    area: Option<Area>,
    used: AtomicBool,
}

/// One thread's pipelines for the direct leg and the two others. Most shifts never need theirs.
#[derive(Default)]
pub struct Pipelines([OnceCell<Vec<OnceCell<Option<Pipeline>>>>; 3]);

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Inside,
    Near,
    Anywhere,
}

impl DatumShift {
    /// Between the bases of two CRSs, unless those are the same.
    pub fn new(source: &Crs, target: &Crs) -> Result<Option<DatumShift>> {
        let ends = [source.clone(), target.clone()];
        let direct = Leg::new(source, target)?;
        Ok(direct.map(|direct| DatumShift { ends, direct, indirect: OnceLock::new() }))
    }

    pub fn apply(&self, position: [f64; 2], Pipelines(ready): &Pipelines) -> Result<[f64; 2]> {
        let [source, target] = &self.ends;
        let leg = |from: &Crs, to: &Crs| Leg::new(from, to).ok().flatten();
        let attempt = |reach| {
            self.direct.apply(position, reach, &ready[0]).or_else(|| {
                let wgs84 = Crs::wgs84();
                let both = || Some([leg(source, &wgs84)?, leg(&wgs84, target)?]);
                let [first, second] = self.indirect.get_or_init(both).as_ref()?;
                second.apply(first.apply(position, reach, &ready[1])?, reach, &ready[2])
            })
        };
        [Reach::Inside, Reach::Near, Reach::Anywhere].into_iter().find_map(attempt).ok_or_else(|| {
            anyhow!(
                "there is no datum shift from {source} to {target} for this place, or it needs a \
                 grid file"
            )
        })
    }

    /// The least accurate shift used so far, in words.
    pub fn worst(&self) -> Option<String> {
        let legs = self.indirect.get().into_iter().flatten().flatten().chain([&self.direct]);
        let used = legs.flat_map(|leg| &leg.shifts).filter(|shift| shift.used.load(Relaxed));
        let rated = used.filter_map(|shift| Some((shift.metres?, &shift.name)));
        let (metres, name) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(format!("datum shift \"{name}\", good to {metres} m"))
    }
}

impl Leg {
    fn new(source: &Crs, target: &Crs) -> Result<Option<Leg>> {
        let (from, to) = (source.definition()?.horizontal()?, target.definition()?.horizontal()?);
        if from.has_base_of(&to) {
            return Ok(None);
        }
        let shifts = from.base()?.operations_to(&to.base()?).into_iter().filter_map(|operation| {
            Some(Shift {
                name: operation.name().replace("Inverse of ", ""),
                steps: operation.steps().ok()?,
                metres: operation.accuracy(),
                area: operation.area(),
                used: AtomicBool::new(false),
            })
        });
        let mut shifts: Vec<_> = shifts.collect();
        // As PROJ chooses: land before sea, then the most accurate, then the most local.
        shifts.sort_by_key(|Shift { metres, area, .. }| {
            let is_at_sea = area.as_ref().is_some_and(|area| area.name.contains("- offshore"));
            let size = area.as_ref().map_or(f64::MAX, size);
            (is_at_sea, metres.unwrap_or(f64::MAX).to_bits(), size.to_bits())
        });
        Ok(Some(Leg { shifts, angles: [from.angles()?, to.angles()?] }))
    }

    fn apply(
        &self,
        position: [f64; 2],
        reach: Reach,
        ready: &OnceCell<Vec<OnceCell<Option<Pipeline>>>>,
    ) -> Option<[f64; 2]> {
        let ready = ready.get_or_init(|| self.shifts.iter().map(|_| OnceCell::new()).collect());
        let [lon, lat] = self.angles[0].to_degrees(position);
        let margin = if reach == Reach::Near { MARGIN } else { 0.0 };
        let covers = |area: &Area| {
            let east = lon - area.west + margin;
            let east = if (0.0..360.0).contains(&east) { east } else { east.rem_euclid(360.0) };
            (area.south - margin..=area.north + margin).contains(&lat)
                && east <= width(area) + 2.0 * margin
        };
        self.shifts.iter().zip(ready).find_map(|(shift, pipeline)| {
            (reach == Reach::Anywhere || shift.area.as_ref().is_none_or(covers)).then_some(())?;
            let pipeline = pipeline.get_or_init(|| Pipeline::new(&shift.steps).ok()).as_ref()?;
            let moved = pipeline.run(Direction::Forward, position).ok()?;
            if reach == Reach::Anywhere {
                let [x, y] = self.angles[1].to_degrees(moved);
                ((x - lon).hypot(y - lat) < SLIGHT).then_some(())?;
            }
            if !shift.used.load(Relaxed) {
                shift.used.store(true, Relaxed);
            }
            Some(moved)
        })
    }
}

fn width(area: &Area) -> f64 {
    area.east - area.west + if area.east < area.west { 360.0 } else { 0.0 }
}

fn size(area: &Area) -> f64 {
    width(area) * (area.north.to_radians().sin() - area.south.to_radians().sin())
}
