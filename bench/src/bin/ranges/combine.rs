//! And, or and and-not of two bitmaps that are already open.

use std::hint::black_box;

use croaring::{Bitmap, Portable};
use roaring::RoaringBitmap;
use rowsift::{Format, Selection};
use rowsift_bench::timing::medians;

use crate::BUDGET;
use crate::shapes::{ROWS, Shape};

const PAIRS: [(&str, Shape, Shape); 7] = [
    (
        "random 50%, random 90%",
        Shape::Random(0.5),
        Shape::Random(0.9),
    ),
    (
        "random 1%, random 50%",
        Shape::Random(0.01),
        Shape::Random(0.5),
    ),
    (
        "random 1%, random 2%",
        Shape::Random(0.01),
        Shape::Random(0.02),
    ),
    (
        "random 0.01%, random 2%",
        Shape::Random(0.0001),
        Shape::Random(0.02),
    ),
    (
        "runs of 256, random 1%",
        Shape::Periodic(256, 257),
        Shape::Random(0.01),
    ),
    (
        "runs of 256, runs of 1,000",
        Shape::Periodic(256, 257),
        Shape::Periodic(1000, 1300),
    ),
    (
        "runs of 256, random 50%",
        Shape::Periodic(256, 257),
        Shape::Random(0.5),
    ),
];

type Operation<T> = fn(&T, &T) -> T;

/// The same operation in each library.
struct Operations(
    Operation<Bitmap>,
    Operation<RoaringBitmap>,
    Operation<Selection>,
);

const OPERATIONS: [Operations; 3] = [
    Operations(Bitmap::and, |a, b| a & b, |a, b| a.and(b).unwrap()),
    Operations(Bitmap::or, |a, b| a | b, |a, b| a.or(b).unwrap()),
    Operations(Bitmap::andnot, |a, b| a - b, |a, b| a.and_not(b).unwrap()),
];

fn contender<T>([left, right]: &[T; 2], operation: Operation<T>) -> impl FnMut() {
    move || drop(black_box(operation(left, right)))
}

fn cell(stored: [&[u8]; 2], operations: &Operations) -> String {
    let open = |bytes: &[u8]| Bitmap::try_deserialize::<Portable>(bytes).unwrap();
    let first = stored.map(open);
    let second = stored.map(|bytes| RoaringBitmap::deserialize_from(bytes).unwrap());
    let ours = stored.map(|bytes| Selection::from_bitmap(bytes, Format::Roaring32).unwrap());
    let expected = operations.0(&first[0], &first[1]);
    assert!(
        operations.1(&second[0], &second[1])
            .iter()
            .eq(expected.iter())
    );
    let result = operations.2(&ours[0], &ours[1]).serialize(Format::Roaring32);
    assert!(open(&result.unwrap()) == expected);
    let times = medians(
        BUDGET / 4,
        &mut [
            &mut contender(&first, operations.0),
            &mut contender(&second, operations.1),
            &mut contender(&ours, operations.2),
        ],
    );
    format!(
        "{:.1} / {:.1} / {:.1}",
        times[0] * 1e6,
        times[1] * 1e6,
        times[2] * 1e6
    )
}

pub fn table() {
    println!("Combining, in microseconds: CRoaring / `roaring` / rowsift\n");
    println!("| left, right | and | or | and-not |\n|---|--:|--:|--:|");
    for (name, left, right) in PAIRS {
        let (left, right) = (left.stored_from(1, ROWS), right.stored_from(2, ROWS));
        let cells = OPERATIONS
            .each_ref()
            .map(|each| cell([&left, &right], each));
        println!("| {name} | {} |", cells.join(" | "));
    }
}
