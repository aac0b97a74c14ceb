//! What the registry makes of a CRS's text.

use anyhow::{Result, ensure};

use super::horizontal::Horizontal;
use super::proj::Object;
use super::{WEB_MERCATOR, WGS84, utm_zone};

const EARTH_RADIUS: f64 = 6_378_137.0;

pub struct Definition {
    /// What PROJ reads it from: its identifier if it is registered, and otherwise its text.
    pub source: String,
    pub is_registered: bool,
    /// The identifier of the horizontal part of a compound CRS.
    pub horizontal_part: Option<String>,
    pub name: String,
    pub unit: Unit,
    /// Whether its ellipsoid is over 1% off the Earth's size.
    pub is_off_earth: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Degree,
    OtherAngle,
    Metres(f64),
}

impl Unit {
    /// Whether they are the same but for rounding.
    pub fn is_like(self, other: Unit) -> bool {
        match (self, other) {
            (Unit::Metres(a), Unit::Metres(b)) => (a / b - 1.0).abs() < 1e-8,
            _ => self == other,
        }
    }
}

impl Definition {
    /// `code` is the EPSG code that comes with the text, which may be newer than the registry.
    pub fn find(code: Option<u32>, text: &str) -> Result<Definition> {
        if let Some(usual) = code.and_then(Definition::usual) {
            return Ok(usual);
        }
        let source = code.and_then(|code| registered(format!("EPSG:{code}")));
        let (source, whole, is_registered) = match source {
            Some((identifier, whole)) => (identifier, whole, true),
            None => {
                let text = for_proj(text)?;
                let own = Object::parse(&text)?;
                match own.identifier().and_then(registered).or_else(|| recognised(&own)) {
                    Some((identifier, whole)) => (identifier, whole, true),
                    None => (text, own, false),
                }
            }
        };
        let crs = Horizontal::of(&whole)?.crs;
        let unit = match crs.axes()? {
            (_, true, radians) if (radians.to_degrees() - 1.0).abs() < 1e-9 => Unit::Degree,
            (_, true, _) => Unit::OtherAngle,
            (_, false, metres) => Unit::Metres(metres),
        };
        let is_off_earth = crs.radius().is_ok_and(|own| (own / EARTH_RADIUS - 1.0).abs() > 0.01);
        let identifier = || crs.identifier().or_else(|| Some(recognised(&crs)?.0));
        let horizontal_part = whole.is_compound().then(identifier).flatten();
        Ok(Definition {
            source,
            is_registered,
            horizontal_part,
            name: whole.name(),
            unit,
            is_off_earth,
        })
    }

    /// Most jobs are in one of these, and so never open the registry.
    fn usual(code: u32) -> Option<Definition> {
        let (name, unit) = match code {
            WGS84 => ("WGS 84".into(), Unit::Degree),
            WEB_MERCATOR => ("WGS 84 / Pseudo-Mercator".into(), Unit::Metres(1.0)),
            _ => {
                let (zone, south) = utm_zone(code)?;
                let side = if south { 'S' } else { 'N' };
                (format!("WGS 84 / UTM zone {zone}{side}"), Unit::Metres(1.0))
            }
        };
        let source = format!("EPSG:{code}");
        Some(Definition {
            source,
            is_registered: true,
            horizontal_part: None,
            name,
            unit,
            is_off_earth: false,
        })
    }

    pub fn horizontal(&self) -> Result<Horizontal> {
        Horizontal::parse(&self.source)
    }
}

fn registered(identifier: String) -> Option<(String, Object)> {
    Object::parse(&identifier).ok().map(|whole| (identifier, whole))
}

/// The registered CRS that equals one without an identifier, as in ESRI's `.prj` files.
fn recognised(whole: &Object) -> Option<(String, Object)> {
    let (own, unbound) = (Horizontal::of(whole).ok()?, whole.is_bound().then(|| whole.unbound()));
    let unbound = unbound.transpose().ok()?;
    let whole = unbound.as_ref().unwrap_or(whole);
    [c"EPSG", c"ESRI"]
        .into_iter()
        .flat_map(|authority| whole.lookalikes(authority))
        .filter(|known| Horizontal::of(known).is_ok_and(|known| known.is_same_as(&own)))
        .filter(|known| !whole.is_compound() || known.is_equivalent_to(whole))
        .find_map(|known| Some((known.identifier()?, known)))
}

/// Text that PROJ reads as the CRS that is meant.
pub fn for_proj(text: &str) -> Result<String> {
    if text.starts_with('{') {
        // This parser limits nesting, and PROJ's does not.
        serde_json::from_str::<serde_json::Value>(text)?;
    }
    // PROJ takes any other words for the CRS whose name is most like them.
    ensure!(text.contains([':', '[', '=']), "it is not a code, WKT, PROJJSON or a PROJ string");
    if text.contains(['[', '{']) || !text.contains('=') {
        return Ok(text.to_owned());
    }
    // PROJ's own default datum is WGS 84, but naming just that ellipsoid makes it an unknown one.
    let has_datum = ["datum=", "towgs84=", "nadgrids=", "pm="].iter().any(|key| text.contains(key));
    let text = if has_datum { text.to_owned() } else { text.replace("ellps=WGS84", "datum=WGS84") };
    Ok(text + " +type=crs")
}
