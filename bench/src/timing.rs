//! Times contenders in turns, so that a change in the machine's speed falls on all of them alike.

use std::time::{Duration, Instant};

/// A sample lasts at least this long, which hides the cost of reading the clock.
const SHORTEST_SAMPLE: Duration = Duration::from_micros(500);
const FEWEST_ROUNDS: usize = 5;

/// The median seconds per call of each contender, in the order given.
///
/// Each round takes one sample of every contender. Rounds go on for `budget`, and there are at
/// least five. A contender must pass its result to [`std::hint::black_box`].
pub fn medians(budget: Duration, contenders: &mut [&mut dyn FnMut()]) -> Vec<f64> {
    let calls: Vec<_> = contenders.iter_mut().map(calls_per_sample).collect();
    let mut samples = vec![Vec::new(); contenders.len()];
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < FEWEST_ROUNDS || start.elapsed() < budget {
        for ((run, &calls), samples) in contenders.iter_mut().zip(&calls).zip(&mut samples) {
            samples.push(time(run, calls).as_secs_f64() / f64::from(calls));
        }
        rounds += 1;
    }
    samples.into_iter().map(median).collect()
}

/// The geometric mean of ratios, of which there is at least one.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// The processor, the number of cores and rowsift's kernel, to print above a table.
pub fn hardware() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find(|line| line.starts_with("model name"));
    let model = model.and_then(|line| line.split_once(':'));
    format!(
        "{}, {} cores, {} kernel",
        model.map_or(std::env::consts::ARCH, |(_, name)| name.trim()),
        std::thread::available_parallelism().map_or(1, usize::from),
        rowsift::kernel_name()
    )
}

/// Also warms the contender up.
fn calls_per_sample(run: &mut impl FnMut()) -> u32 {
    run();
    let mut calls = 1;
    while calls < 1 << 24 && time(run, calls) < SHORTEST_SAMPLE {
        calls *= 2;
    }
    calls
}

fn time(run: &mut impl FnMut(), calls: u32) -> Duration {
    let start = Instant::now();
    for _ in 0..calls {
        run();
    }
    start.elapsed()
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
