//! Times reads in turn, so that a noisy machine slows them all alike.
//!
//! A runner times itself, since the crate's selections are built afresh outside its time.

use std::time::{Duration, Instant};

const LEAST_ROUNDS: usize = 5;
const LEAST_TIME: Duration = Duration::from_millis(400);

/// One timed read.
pub struct Lap {
    pub milliseconds: f64,
    pub rows: usize,
}

pub type Runner<'a> = Box<dyn FnMut() -> Lap + 'a>;

/// Times `read`, which returns its number of rows.
pub fn timed(read: impl FnOnce() -> usize) -> Lap {
    let start = Instant::now();
    let rows = read();
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    Lap { milliseconds, rows }
}

/// The median time of each runner. Every run must return `rows` rows.
pub fn race(rows: usize, runners: &mut [Runner<'_>]) -> Vec<f64> {
    let (mut times, start) = (vec![Vec::new(); runners.len()], Instant::now());
    while times[0].len() < LEAST_ROUNDS || start.elapsed() < LEAST_TIME {
        for (runner, times) in runners.iter_mut().zip(&mut times) {
            let lap = runner();
            assert_eq!(lap.rows, rows);
            times.push(lap.milliseconds);
        }
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    times.into_iter().map(median).collect()
}

/// Three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}

/// Prints the head of a Markdown table, unless it has no cases. `columns` are parted by `|`.
pub fn heading<T>(cases: &[T], columns: &str) {
    if !cases.is_empty() {
        let rule = "---|".repeat(columns.split('|').count());
        println!("\n| {columns} |\n|{rule}");
    }
}
