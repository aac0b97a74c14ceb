//! Coordinate reference systems: recognising, comparing and writing them.

mod datum_shift;
mod definition;
mod horizontal;
pub mod lonlat;
mod proj;
mod reproject;
mod ruler;

pub use reproject::Reprojection;
pub use ruler::{Length, Ruler};

use std::fs;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use encoding_rs::UTF_8;
use flatcl_geo::Projection;
use serde_json::{Value, json};

use self::definition::{Definition, Unit};
use self::proj::Object;

const WGS84: u32 = 4326;
const WEB_MERCATOR: u32 = 3857;

/// A CRS as a file states it. One that PROJ does not know is still carried from
/// input to output. Coordinates are always east first, whatever the definition says.
#[derive(Clone)]
pub struct Crs(Arc<Stated>);

struct Stated {
    text: String,
    code: Option<u32>,
    /// Looked up late: most jobs compare codes and never need the EPSG registry.
    definition: OnceLock<Result<Definition, String>>,
}

impl Crs {
    pub fn wgs84() -> Crs {
        Crs::stated("EPSG:4326")
    }

    /// A code, URN, WKT, PROJJSON or PROJ string.
    pub fn stated(text: &str) -> Crs {
        let text = text.trim();
        Crs(Arc::new(Stated {
            text: text.to_owned(),
            code: stated_code(text),
            definition: OnceLock::new(),
        }))
    }

    /// A CRS that a file gives as an EPSG code, as WKT, or as both.
    pub fn from_parts(code: Option<i64>, wkt: Option<&str>) -> Option<Crs> {
        let code = code.and_then(|code| u32::try_from(code).ok()).filter(|&code| code != 0);
        let text =
            wkt.map(|wkt| wkt.trim().to_owned()).or(code.map(|code| format!("EPSG:{code}")))?;
        let code = code.or_else(|| stated_code(&text));
        Some(Crs(Arc::new(Stated { text, code, definition: OnceLock::new() })))
    }

    /// The `crs` member of GeoParquet or GeoArrow metadata.
    pub fn from_json(value: &Value) -> Option<Crs> {
        match value {
            Value::Null => None,
            Value::String(text) => Some(Crs::stated(text)),
            _ => Some(Crs::stated(&value.to_string())),
        }
    }

    /// What a user typed: anything that a file may state, or the path of a `.prj` file.
    pub fn from_argument(argument: &str) -> Result<Crs> {
        let crs = match argument.to_lowercase().ends_with(".prj") {
            true => Crs::stated(&UTF_8.decode(&fs::read(argument).context(argument.to_owned())?).0),
            false => Crs::stated(argument),
        };
        if !crs.is_wkt() && !crs.0.text.starts_with('{') {
            crs.definition()?;
        }
        Ok(crs)
    }

    /// What a user would type for it.
    pub fn as_argument(&self) -> String {
        self.identifier().unwrap_or_else(|| self.0.text.clone())
    }

    fn definition(&self) -> Result<&Definition> {
        let find =
            || Definition::find(self.0.code, &self.0.text).map_err(|error| error.to_string());
        self.0.definition.get_or_init(find).as_ref().map_err(|cause| {
            anyhow!("the CRS {} is not one that flatcl can project: {cause}", self.stated_name())
        })
    }

    /// Such as `EPSG:2263` or `ESRI:54009`, stated or recognised.
    fn identifier(&self) -> Option<String> {
        let registered = || self.definition().ok().filter(|own| own.is_registered);
        let stated = self.0.code.map(|code| format!("EPSG:{code}"));
        stated.or_else(|| Some(registered()?.source.clone()))
    }

    /// The EPSG code, stated or recognised.
    pub fn code(&self) -> Option<u32> {
        stated_code(&self.identifier()?)
    }

    /// The EPSG code of what it is without any heights.
    fn horizontal_code(&self) -> Option<u32> {
        let part = self.definition().ok().and_then(|own| own.horizontal_part.as_deref());
        part.map_or_else(|| self.code(), stated_code)
    }

    /// 3785 is its withdrawn code.
    fn is_web_mercator(&self) -> bool {
        matches!(self.horizontal_code(), Some(WEB_MERCATOR | 3785))
    }

    pub fn same_as(&self, other: &Crs) -> bool {
        let identifier = || self.identifier().is_some_and(|own| other.identifier() == Some(own));
        if self.0.text == other.0.text || identifier() {
            return true;
        }
        if let (Some(a), Some(b)) = (self.on_device(), other.on_device()) {
            return a == b;
        }
        let (Ok(a), Ok(b)) = (self.definition(), other.definition()) else { return false };
        a.unit.is_like(b.unit)
            && a.horizontal().is_ok_and(|a| b.horizontal().is_ok_and(|b| a.is_same_as(&b)))
    }

    fn own_unit(&self) -> Option<Unit> {
        self.definition().ok().map(|own| own.unit)
    }

    /// Whether coordinates are longitude and latitude.
    pub fn is_geographic(&self) -> bool {
        let has = |words: &[&str]| words.iter().any(|word| self.0.text.contains(word));
        match self.own_unit() {
            Some(unit) => !matches!(unit, Unit::Metres(_)),
            None => {
                has(&["GEOGCS", "GEOGCRS", "GeographicCRS", "longlat"])
                    && !has(&["PROJCS", "PROJCRS", "ProjectedCRS"])
            }
        }
    }

    /// Whether its longitude and latitude are in another unit than degrees, or not on the Earth.
    fn is_unusual_lon_lat(&self) -> bool {
        self.definition().is_ok_and(|own| own.unit == Unit::OtherAngle || own.is_off_earth)
    }

    /// Whether planar areas and lengths in this CRS say little about the ground.
    pub fn is_measured_on_ellipsoid(&self) -> bool {
        self.is_geographic() || self.is_web_mercator()
    }

    /// The name of the coordinates' unit.
    pub fn unit(&self) -> &'static str {
        if self.is_geographic() {
            let is_other = self.own_unit() == Some(Unit::OtherAngle);
            return if is_other { "the CRS's unit" } else { "degrees" };
        }
        let units = [
            (1.0, "metres"),
            (0.3048, "feet"),
            (1200.0 / 3937.0, "US survey feet"),
            (1000.0, "kilometres"),
        ];
        let is_own = |size| self.own_unit().is_some_and(|own| own.is_like(Unit::Metres(size)));
        units.iter().find(|(size, _)| is_own(*size)).map_or("the CRS's unit", |(_, name)| name)
    }

    fn metres_in_unit(&self) -> Option<f64> {
        if let Unit::Metres(metres) = self.own_unit()? { Some(metres) } else { None }
    }

    /// The projection of WGS 84 that this is, if a device can make it.
    pub fn on_device(&self) -> Option<Projection> {
        match self.horizontal_code()? {
            WEB_MERCATOR => Some(Projection::WebMercator),
            code => utm_zone(code).map(|(zone, south)| Projection::Utm { zone, south }),
        }
    }

    fn is_wkt(&self) -> bool {
        self.0.text.ends_with(']')
    }

    /// WKT of either version: the file's own if it had that.
    pub fn wkt(&self) -> Result<String> {
        if self.is_wkt() {
            return Ok(self.0.text.clone());
        }
        self.whole()?.wkt()
    }

    /// PROJJSON, or else the file's own text, which GDAL and GeoPandas also accept.
    pub fn json(&self) -> Value {
        let parse = |text: &str| serde_json::from_str(text).ok().filter(Value::is_object);
        parse(&self.0.text)
            .or_else(|| parse(&self.whole().ok()?.json().ok()?))
            .unwrap_or_else(|| json!(self.0.text))
    }

    /// With any vertical part, and as the registry has it if it does.
    fn whole(&self) -> Result<Object> {
        let registered = self.identifier().and_then(|own| Object::parse(&own).ok());
        registered.map_or_else(|| Object::parse(&definition::for_proj(&self.0.text)?), Ok)
    }

    fn stated_name(&self) -> String {
        let text = &self.0.text;
        let in_json = serde_json::from_str::<Value>(text)
            .ok()
            .and_then(|crs| crs["name"].as_str().map(str::to_owned));
        in_json
            .unwrap_or_else(|| text.split('"').nth(1).unwrap_or(text).chars().take(100).collect())
    }
}

impl std::fmt::Display for Crs {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.definition() {
            Ok(own) if own.is_registered => write!(f, "{} ({})", own.source, own.name),
            _ => f.write_str(&self.stated_name()),
        }
    }
}

/// The number of a UTM zone of WGS 84, and whether it is the southern one.
fn utm_zone(code: u32) -> Option<(u8, bool)> {
    matches!(code, 32601..=32660 | 32701..=32760).then_some(((code % 100) as u8, code > 32700))
}

/// The EPSG code that `text` gives for itself.
fn stated_code(text: &str) -> Option<u32> {
    let identifier = if text.starts_with('{') {
        let crs: Value = serde_json::from_str(text).ok()?;
        format!("{}:{}", crs["id"]["authority"], crs["id"]["code"])
    } else if let Some(open) = text.strip_suffix("]]") {
        // Only an identifier that closes the outermost bracket belongs to the CRS itself.
        let (before, last) = open.rsplit_once('[')?;
        (before.ends_with("AUTHORITY") || before.ends_with("ID")).then(|| last.to_owned())?
    } else if text.contains(['+', '[']) {
        return None;
    } else {
        text.to_owned()
    };
    let identifier = identifier.to_uppercase().replace('"', "");
    match identifier.rsplit([':', '/', ',', '#']).next()?.trim() {
        "CRS84" | "WGS84" => Some(WGS84),
        "900913" | "102100" => Some(WEB_MERCATOR),
        last if identifier.contains("EPSG") || last == identifier => last.parse().ok(),
        _ => None,
    }
}
