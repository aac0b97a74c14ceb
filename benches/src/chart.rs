//! Draws the large host-to-host rows of the benchmark's own tables as bars.

use std::fmt::Write;

/// Rows on which the peer takes less than this say more about fixed costs than about speed.
const LEAST_PEER_MS: f64 = 10.0;
const ROW_HEIGHT: f64 = 16.0;
/// Where a ratio of 1 is, and the width of each factor of ten.
const AXIS: f64 = 640.0;
const DECADE: f64 = 120.0;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// The work and the ratio of a table's row.
fn bar(line: &str) -> Option<(String, &str)> {
    let cells: Vec<_> = line.split('|').map(str::trim).collect();
    let ["", work, peer, peer_ms, _, ratio, limit, ..] = cells[..] else { return None };
    let is_wanted = limit.ends_with('%')
        && !work.ends_with("resident")
        && peer_ms.parse::<f64>().ok()? >= LEAST_PEER_MS;
    is_wanted.then(|| (format!("{} ({peer})", work.trim_end_matches(", host to host")), ratio))
}

/// An SVG picture of `tables`, which is what a run printed.
pub fn draw(tables: &str) -> String {
    let mut bars: Vec<_> = tables.lines().filter_map(bar).collect();
    let value = |ratio: &str| ratio.trim_end_matches('x').parse::<f64>().unwrap_or(1.0);
    bars.sort_by(|a, b| value(b.1).total_cmp(&value(a.1)));
    let bottom = 56.0 + ROW_HEIGHT * bars.len() as f64;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 960 {}' font-family='sans-serif' font-size='11'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='10' y='20' font-size='14'>How many times as fast as the fastest peer, host to host</text>\n\
         <text x='10' y='38' fill='#555'>{}</text>\n",
        bottom + 24.0,
        escaped(tables.lines().next().unwrap_or_default()),
    );
    for power in -1..=2 {
        let (x, label) = (AXIS + DECADE * f64::from(power), 10_f64.powi(power));
        let _ = writeln!(
            svg,
            "<path d='M{x} 50V{bottom}' stroke='#ccc'/><text x='{x}' y='{}' text-anchor='middle'>{label}x</text>",
            bottom + 14.0
        );
    }
    for ((work, ratio), row) in bars.iter().zip(0..) {
        let (y, reach) =
            (54.0 + ROW_HEIGHT * f64::from(row), DECADE * value(ratio).log10().clamp(-1.0, 2.2));
        let colour = if reach < 0.0 { "#c9623b" } else { "#2a6fb0" };
        let _ = writeln!(
            svg,
            "<text x='{}' y='{text_y}' text-anchor='end'>{}</text>\
             <rect x='{:.1}' y='{y}' width='{:.1}' height='12' fill='{colour}'/>\
             <text x='{:.1}' y='{text_y}'>{ratio}</text>",
            AXIS - DECADE - 8.0,
            escaped(work),
            AXIS + reach.min(0.0),
            reach.abs(),
            AXIS + reach.max(0.0) + 4.0,
            text_y = y + 10.0,
        );
    }
    svg + "</svg>\n"
}
