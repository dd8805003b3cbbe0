//! Selected rows of Parquet files: rowsift through its C ABI, beside the `parquet` crate and the
//! floor. `make bench-parquet` writes the inputs and runs it.
//!
//! usage: parquet DIRECTORY [--alone] [FILTER...]
//!
//! A case, such as `paimon-wide-zstd/10%` or `threads/pyarrow-wide-zstd/all`, runs if its name
//! holds every filter. A filter may list alternatives between commas. `--alone` runs only rowsift,
//! for three seconds a case, which suits a profiler.

mod answer;
mod floor;
mod inputs;
mod native;
mod peer;
mod race;
mod scaling;
mod shapes;
mod targets;

use std::process::ExitCode;

use inputs::Inputs;
use targets::Targets;

fn main() -> ExitCode {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, reader, path] = &arguments[..]
        && flag == scaling::MEMORY_PROBE
    {
        scaling::probe_memory(reader, path.as_ref());
        return ExitCode::SUCCESS;
    }
    let alone = arguments.extract_if(.., |word| word == "--alone").count() > 0;
    let Some((directory, filters)) = arguments.split_first() else {
        eprintln!("usage: parquet DIRECTORY [--alone] [FILTER...]");
        return ExitCode::FAILURE;
    };
    let inputs = Inputs::new(directory.into(), filters);
    println!("Milliseconds; {}.", rowsift_bench::timing::hardware());
    if alone {
        shapes::run_alone(&inputs);
        return ExitCode::SUCCESS;
    }
    let mut targets = Targets::default();
    shapes::run(&inputs, &mut targets);
    scaling::lookup(&inputs, &mut targets);
    scaling::threads(&inputs, &mut targets);
    scaling::slow_storage(&inputs, &mut targets);
    scaling::tenfold(&inputs, &mut targets);
    scaling::memory(&inputs, &mut targets);
    if targets.is_empty() {
        eprintln!("no case with a target matches {filters:?}");
        return ExitCode::FAILURE;
    }
    targets.print();
    ExitCode::SUCCESS
}
