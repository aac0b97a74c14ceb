//! Times flatcl and its peers on the same inputs, checks that they agree, and prints their ratios.
//!
//! Arguments name the sections to run; with none, all run. `--scale=8` or `--scale=0.01` scales the
//! large inputs.
//! `--only=TEXT`, once or more, keeps the rows whose work has that text in its name.
//! With `FLATCL_PROFILE=1`, each of flatcl's times is broken down on standard error.
//! `--chart` runs nothing, and turns what a run printed into a picture.

mod accessors;
mod chart;
mod join;
mod limits;
mod marshal;
mod measures;
mod memory;
mod race;
mod relations;
mod runtime;
mod shapes;
mod table;
mod tg;
mod timing;
mod topology;

use std::process::ExitCode;

use flatcl::Device;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What every section is given.
struct Bench {
    device: Device,
    scale: f64,
}

impl Bench {
    /// The number of rows to use where a full run has `rows`.
    fn size(&self, rows: usize) -> usize {
        (rows as f64 * self.scale).ceil() as usize
    }
}

/// The values that the arguments give an `option`, such as `--only=`.
fn values_of(option: &str) -> Vec<String> {
    std::env::args().filter_map(|it| Some(it.strip_prefix(option)?.to_owned())).collect()
}

/// Whether the arguments ask for the row of `work`.
fn is_wanted(work: &str) -> bool {
    let texts = values_of("--only=");
    texts.is_empty() || texts.iter().any(|text| work.contains(text))
}

type Section = fn(&Bench) -> Result;

#[rustfmt::skip]
const SECTIONS: &[(&str, Section)] = &[
    ("memory", memory::run),
    ("memory-large", memory::run_large),
    ("join", join::run),
    ("join-others", join::run_others),
    ("join-awkward", join::run_awkward),
    ("relations", relations::rows::run),
    ("joins", relations::joins::predicates::run),
    ("joins-awkward", relations::joins::predicates::run_awkward),
    ("neighbours", relations::joins::neighbours::run),
    ("measures", measures::planar::run),
    ("geodesic", measures::geodesic::run),
    ("similarity", measures::similarity::run),
    ("checks", topology::run_checks),
    ("simplify", topology::run_simplify),
    ("shapes", shapes::run),
    ("shapes-awkward", shapes::run_awkward),
    ("shapes-large", shapes::large::run),
    ("marshal", marshal::run),
    ("accessors", accessors::run),
    ("calls", runtime::calls::run),
    ("budget", runtime::budget::run),
    ("startup", runtime::startup::run),
];

fn run() -> Result {
    if std::env::args().any(|it| it == "--chart") {
        print!("{}", chart::draw(&std::io::read_to_string(std::io::stdin())?));
        return Ok(());
    }
    let is_option = |it: &String| it.starts_with("--scale=") || it.starts_with("--only=");
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|it| !is_option(it)));
    let names: Vec<_> = SECTIONS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no section `{unknown}`, only {}", names.join(", ")).into());
    }
    let scale = values_of("--scale=").last().map_or(Ok(1.0), |scale| scale.parse())?;
    let bench = Bench { device: Device::best()?, scale };
    println!("Device: {}. Host cores: {}.", bench.device.name(), rayon::current_num_threads());
    println!("{}", limits::measure(&bench.device, bench.size(512 << 20).min(512 << 20))?);
    timing::PROFILED.get_or_init(|| bench.device.clone());
    let is_named = |name: &str| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name);
    let mut failed = Vec::new();
    for (name, section) in SECTIONS.iter().filter(|(name, _)| is_named(name)) {
        if let Err(error) = section(&bench) {
            eprintln!("error: {error}");
            failed.push(*name);
        }
    }
    table::print_worst();
    if failed.is_empty() { Ok(()) } else { Err(format!("failed: {}", failed.join(", ")).into()) }
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
