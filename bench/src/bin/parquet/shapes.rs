//! Every file under every shape of selection, on one thread.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::answer::Answer;
use crate::floor::Floor;
use crate::inputs::{Inputs, Rows};
use crate::native::Read;
use crate::peer::{Peer, STRATEGIES};
use crate::race::{Runner, figure, heading, race, timed};
use crate::targets::Targets;

const SHAPES: [&str; 8] = ["one", "0.01%", "1%", "10%", "50%", "90%", "mixed", "all"];
/// Files off the common path, to which only the target of never being slower applies.
const OTHER_FILES: [&str; 3] = ["nested-zstd", "delta-zstd", "unindexed-zstd"];
/// A strategy that is this much slower than another in a first run is not run again.
const OUT_OF_THE_RACE: f64 = 1.25;

fn files() -> impl Iterator<Item = String> {
    let codecs = |table| ["zstd", "snappy", "none"].map(|codec| format!("{table}-{codec}"));
    let tables = [
        "paimon-narrow",
        "paimon-wide",
        "pyarrow-narrow",
        "pyarrow-wide",
    ];
    let usual = tables.into_iter().flat_map(codecs);
    usual.chain(OTHER_FILES.map(String::from))
}

/// Milliseconds.
pub struct Times {
    pub rowsift: f64,
    /// In the order of `STRATEGIES`.
    pub strategies: [f64; 3],
    /// The best strategy when strings come back as views.
    pub views: f64,
    pub floor: Option<f64>,
}

impl Times {
    pub fn best_strategy(&self) -> f64 {
        least(&self.strategies)
    }
}

fn least(times: &[f64]) -> f64 {
    times.iter().copied().fold(f64::INFINITY, f64::min)
}

/// Checks the answers of rowsift and of the crate's contenders, and races them.
pub fn compare(read: Read<'_>, peer: &Peer<'_>, floor: Option<Floor>, answer: &Answer) -> Times {
    let mut rows = 0;
    answer.check("rowsift", |sink| rows = read.import(sink).rows);
    let mut runners: Vec<Runner<'_>> = vec![Box::new(|| timed(|| read.discard().rows))];
    let (mut peers, mut contenders) = ([[0.0; 3]; 2], Vec::new());
    for (kind, views) in [false, true].into_iter().enumerate() {
        let run = move |strategy| peer.read(strategy, views, &mut drop);
        // A single run of under a few milliseconds says little.
        let first_run = |strategy| match run(strategy).milliseconds {
            ..10.0 => least(&[(); 3].map(|()| run(strategy).milliseconds)),
            milliseconds => milliseconds,
        };
        peers[kind] = STRATEGIES.map(first_run);
        let bar = least(&peers[kind]) * if views { 1.0 } else { OUT_OF_THE_RACE };
        for (place, strategy) in STRATEGIES.into_iter().enumerate() {
            if peers[kind][place] <= bar {
                answer.check("the crate", |sink| _ = peer.read(strategy, views, sink));
                runners.push(Box::new(move || run(strategy)));
                contenders.push((kind, place));
            }
        }
    }
    if let Some(floor) = &floor {
        runners.push(Box::new(floor.runner()));
    }
    let times = race(rows, &mut runners);
    for (&(kind, place), &time) in contenders.iter().zip(&times[1..]) {
        peers[kind][place] = time;
    }
    Times {
        rowsift: times[0],
        strategies: peers[0],
        views: least(&peers[1]),
        floor: times.get(1 + contenders.len()).copied(),
    }
}

fn measure(path: &Path, rows: &Rows, whole: &Answer) -> Times {
    let (read, peer) = (Read::new(path, &rows.bitmap), Peer::new(path, rows, None));
    compare(read, &peer, Floor::new(path, rows), &whole.rows(rows))
}

pub const COLUMNS: &str =
    "case | rowsift | selectors | mask | scan | views | floor | best ÷ rowsift | rowsift ÷ floor";

/// Prints a row under `COLUMNS`.
pub fn print(case: &str, times: &Times) {
    let or_none = |value: Option<f64>| value.map_or("–".to_owned(), figure);
    let [selectors, mask, scan] = times.strategies.map(figure);
    println!(
        "| {case} | {} | {selectors} | {mask} | {scan} | {} | {} | {:.2} | {} |",
        figure(times.rowsift),
        figure(times.views),
        or_none(times.floor),
        times.best_strategy() / times.rowsift,
        or_none(times.floor.map(|floor| times.rowsift / floor)),
    );
}

fn judge(case: &str, file: &str, shape: &str, times: &Times, targets: &mut Targets) {
    let lead = times.best_strategy() / times.rowsift;
    targets.each_at_least("the crate's best ÷ rowsift", 1.0, case, lead);
    if OTHER_FILES.contains(&file) {
        return;
    }
    if shape != "all" {
        targets.mean_at_least("the crate's best ÷ rowsift", 1.5, case, lead);
        let views = times.views.min(times.best_strategy()) / times.rowsift;
        targets.mean_at_least("the same, if it may return string views", 1.5, case, views);
    }
    let over_floor = times.floor.map(|floor| times.rowsift / floor);
    match (shape, over_floor.filter(|_| file.ends_with("zstd"))) {
        ("1%", Some(ratio)) => targets.each_at_most("rowsift ÷ floor, 1%", 1.15, case, ratio),
        ("0.01%", Some(ratio)) => targets.each_at_most("rowsift ÷ floor, 0.01%", 0.9, case, ratio),
        _ => {}
    }
}

pub fn run(inputs: &Inputs, targets: &mut Targets) {
    let wanted = |file: &String| !inputs.cases(file, &SHAPES).is_empty();
    let files = Vec::from_iter(files().filter(wanted));
    heading(&files, COLUMNS);
    for file in files {
        let path = inputs.file(&file);
        let whole = Answer::of(&path);
        for (case, shape) in inputs.cases(&file, &SHAPES) {
            let times = measure(&path, &inputs.rows(shape), &whole);
            print(&case, &times);
            judge(&case, &file, shape, &times, targets);
            let mut figures = vec![("rowsift", times.rowsift), ("crate", times.best_strategy())];
            figures.extend(times.floor.map(|floor| ("floor", floor)));
            inputs.record(&case, &figures);
        }
    }
}

pub fn run_alone(inputs: &Inputs) {
    for file in files() {
        for (case, shape) in inputs.cases(&file, &SHAPES) {
            let (path, rows) = (inputs.file(&file), inputs.rows(shape));
            let (mut times, start) = (Vec::new(), Instant::now());
            while start.elapsed() < Duration::from_secs(3) {
                let lap = timed(|| Read::new(&path, &rows.bitmap).discard().rows);
                times.push(lap.milliseconds);
            }
            println!("{case}: at best {}", figure(least(&times)));
        }
    }
}
