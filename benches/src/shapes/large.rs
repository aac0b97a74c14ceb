//! One resident row of each hard shape, at two sizes. On some of them the peers take quadratic time.

use flatcl_geo::{Layer, Metric};
use flatcl_tests::{crowds, curves};
use geo::BoundingRect;
use geo_types::{Geometry, Rect};

use crate::table::figure;
use crate::timing::median;
use crate::{Bench, Result, is_wanted};

pub fn run(bench: &Bench) -> Result {
    println!("\n### New geometry from one large row\n");
    println!("| Work | 19,000 vertices, ms | 190,000 vertices, ms |\n| --- | --: | --: |");
    let [small, large] = [19_000, 190_000].map(|size| {
        let size = bench.size(size);
        let more =
            [("coast", crowds::coast(size).into()), ("sieve", crowds::sieve(size / 13).into())];
        curves::hard(size).into_iter().chain(more).collect::<Vec<(_, Geometry)>>()
    });
    for ((name, small), (_, large)) in small.iter().zip(&large) {
        for work in ["convex_hull", "douglas_peucker", "densify", "clip", "split_antimeridian"] {
            if !is_wanted(&format!("{work} of a {name}")) {
                continue;
            }
            let mut times = Vec::new();
            for row in [small, large] {
                let bounds = row.bounding_rect().ok_or("an empty row")?;
                let (middle, scale) = (bounds.center(), 80.0 / bounds.width().max(bounds.height()));
                let mut layer = Layer::upload(&bench.device, std::slice::from_ref(row))?;
                if work == "split_antimeridian" {
                    layer = layer.affine([scale, 0., 0., scale, 180. - scale * middle.x, 0.])?;
                }
                let (ms, result) = median(|| match work {
                    "convex_hull" => layer.convex_hull(),
                    "douglas_peucker" => layer.douglas_peucker(0.5, Metric::Planar),
                    "densify" => layer.densify(bounds.width() / 100.0, Metric::Planar),
                    "clip" => {
                        layer.clip(Rect::new(middle * 0.7 + bounds.max() * 0.3, bounds.min()))
                    }
                    _ => layer.split_antimeridian(),
                });
                times.push(result.map(|_| figure(ms))?);
            }
            println!("| {work} of a {name} | {} | {} |", times[0], times[1]);
        }
    }
    Ok(())
}
