//! Many columns, two threads, slow storage, ten times the rows, and a row group of a gigabyte.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::Int64Type;
use rowsift::ParquetFile;

use crate::answer::Answer;
use crate::inputs::{Inputs, ROWS, Rows};
use crate::native::{Read, Remote};
use crate::peer::{Peer, Strategy};
use crate::race::{Runner, figure, heading, race, timed};
use crate::shapes;
use crate::targets::Targets;

const WIDE_FILES: [&str; 2] = ["paimon-wide-zstd", "pyarrow-wide-zstd"];
pub const MEMORY_PROBE: &str = "--probe-memory";

fn runner(read: Read<'_>) -> Runner<'_> {
    Box::new(move || timed(|| read.discard().rows))
}

/// The wanted cases among `kind/file/shape`, each with its file and shape.
fn wide_cases<'a>(inputs: &Inputs, kind: &str, shapes: &[&'a str]) -> Vec<(String, [&'a str; 2])> {
    let cases = |file| {
        let cases = inputs.cases(&format!("{kind}/{file}"), shapes).into_iter();
        cases.map(move |(case, shape)| (case, [file, shape]))
    };
    WIDE_FILES.into_iter().flat_map(cases).collect()
}

pub fn lookup(inputs: &Inputs, targets: &mut Targets) {
    let case = "lookup/thousand-columns";
    if !inputs.wants(case) {
        return;
    }
    let (path, rows) = (
        inputs.file("thousand-columns"),
        Rows::new(vec![25_431], 40_000),
    );
    let mut read = Read::new(&path, &rows.bitmap);
    read.column = Some(c"c617");
    let answer = Answer::of(&path).column(617).rows(&rows);
    let times = shapes::compare(read, &Peer::new(&path, &rows, Some(617)), None, &answer);
    heading(&[case], shapes::COLUMNS);
    shapes::print(case, &times);
    let lead = times.best_strategy() / times.rowsift;
    targets.each_at_least("the crate ÷ rowsift, 1,000 columns", 3.0, case, lead);
}

pub fn threads(inputs: &Inputs, targets: &mut Targets) {
    let cases = wide_cases(inputs, "threads", &["0.01%", "1%", "50%", "mixed", "all"]);
    heading(&cases, "case | one thread | two threads | gain");
    for (case, [file, shape]) in cases {
        let (path, rows) = (inputs.file(file), inputs.rows(shape));
        let one = Read::new(&path, &rows.bitmap);
        let two = Read { threads: 2, ..one };
        let answer = Answer::of(&path).rows(&rows);
        answer.check(&case, |sink| _ = two.import(sink));
        let times = race(rows.positions.len(), &mut [runner(one), runner(two)]);
        let (gain, one, two) = (times[0] / times[1], figure(times[0]), figure(times[1]));
        println!("| {case} | {one} | {two} | {gain:.2} |");
        targets.each_at_least("one thread ÷ two threads", 1.6, &case, gain);
    }
}

pub fn slow_storage(inputs: &Inputs, targets: &mut Targets) {
    let cases = wide_cases(inputs, "slow", &["one", "0.01%", "1%"]);
    let columns = "case | row groups | pages | requests | MB | 20 ms a request | local";
    heading(&cases, columns);
    for (case, [file, shape]) in cases {
        let (path, rows) = (inputs.file(file), inputs.rows(shape));
        let (local, remote) = (Read::new(&path, &rows.bitmap), Remote::open(&path));
        let mut slow = local;
        slow.remote = Some(&remote);
        let (answer, mut pages) = (Answer::of(&path).rows(&rows), 0);
        answer.check(&case, |sink| pages = slow.import(sink).pages);
        let (requests, bytes) = remote.served();
        let times = race(rows.positions.len(), &mut [runner(slow), runner(local)]);
        let groups = ParquetFile::open_path(&path).unwrap().row_groups().len();
        let [megabytes, slow, local] = [bytes as f64 / 1e6, times[0], times[1]].map(figure);
        println!("| {case} | {groups} | {pages} | {requests} | {megabytes} | {slow} | {local} |");
        if shape != "one" {
            let each = requests as f64 / groups as f64;
            targets.each_at_most("requests per row group, footer included", 5.0, &case, each);
        }
    }
}

pub fn tenfold(inputs: &Inputs, targets: &mut Targets) {
    let cases = inputs.cases("tenfold", &["0.01%", "10%", "90%"]);
    heading(&cases, "case | 1.2 million rows | 12 million rows | ratio");
    for (case, shape) in cases {
        let paths = ["pyarrow-wide-zstd", "twelve-million"].map(|name| inputs.file(name));
        let few = inputs.rows(shape);
        let many = few.repeated(10);
        let large = Read::new(&paths[1], &many.bitmap);
        let answer = Answer::of(&paths[0]).rows(&few);
        answer.check_repeated(&case, 10, |sink| _ = large.import(sink));
        let small = runner(Read::new(&paths[0], &few.bitmap));
        let large = Box::new(|| timed(|| large.discard().rows / 10));
        let times = race(few.positions.len(), &mut [small, large]);
        let (ratio, small, large) = (times[1] / times[0], figure(times[0]), figure(times[1]));
        println!("| {case} | {small} | {large} | {ratio:.2} |");
        targets.each_at_most("12 million rows ÷ 1.2 million", 10.0, &case, ratio);
    }
}

pub fn memory(inputs: &Inputs, targets: &mut Targets) {
    let cases = inputs.cases("memory", &["rowsift", "two-threads", "crate"]);
    heading(
        &cases,
        "case | row group, MB | resident growth, MB | counted, MB",
    );
    for (case, reader) in cases {
        let path = inputs.file("gigabyte-row-group");
        let group = ParquetFile::open_path(&path).unwrap().row_groups()[0].bytes as f64 / 1e6;
        // A fresh process has no freed memory to reuse unseen.
        let mut probe = Command::new(env::current_exe().unwrap());
        let output = probe
            .args([MEMORY_PROBE, reader])
            .arg(path)
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", output.stderr.escape_ascii());
        let text = String::from_utf8(output.stdout).unwrap();
        let (resident, counted) = text.trim().split_once(' ').unwrap();
        println!("| {case} | {group:.0} | {resident} | {counted} |");
        if reader != "crate" {
            let percent = 100.0 * resident.parse::<f64>().unwrap() / group;
            targets.each_at_most("memory, % of a 1 GB row group", 5.0, &case, percent);
        }
    }
}

/// Reads every other row, and prints the megabytes by which the process's peak grew and those
/// that the reader counted.
pub fn probe_memory(reader: &str, path: &Path) {
    let total = ParquetFile::open_path(path).unwrap().rows() as usize;
    let rows = Rows::new((0..total).step_by(2).collect(), total);
    let peer = Peer::new(path, &rows, None);
    let mut expected = rows.positions.iter().map(|row| (row % ROWS) as i64);
    let mut check = |batch: RecordBatch| {
        let ids = batch.column(0).as_primitive::<Int64Type>().values();
        assert!(ids.iter().all(|&id| expected.next() == Some(id)));
    };
    // Linux then starts the peak again from what is resident now.
    fs::write("/proc/self/clear_refs", "5").unwrap();
    let before = peak_resident_megabytes();
    let mut read = Read::new(path, &rows.bitmap);
    read.threads = if reader == "two-threads" { 2 } else { 1 };
    let counted = if reader == "crate" {
        peer.read(Strategy::Mask, false, &mut check);
        "–".to_owned()
    } else {
        figure(read.import(&mut check).peak_memory as f64 / 1e6)
    };
    assert_eq!(expected.next(), None);
    println!("{} {counted}", figure(peak_resident_megabytes() - before));
}

fn peak_resident_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let (_, peak) = status.split_once("VmHWM:").unwrap();
    let kibibytes: f64 = peak.split_whitespace().next().unwrap().parse().unwrap();
    kibibytes * 1024.0 / 1e6
}
