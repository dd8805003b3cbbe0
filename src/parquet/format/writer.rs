//! What a file's writer is known to do, where its pages cannot show it.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Habits {
    /// Its offset indexes count rows, and no row of an indexed column goes on in the next page. The
    /// format demands both, but arrow-go and early arrow-rs split rows, and others count values.
    pub(crate) indexes_whole_rows: bool,
    /// It compressed every version 2 page, and marked none as compressed.
    pub(crate) hides_compression: bool,
    /// It compared decimals that are stored as bytes wrongly for their statistics.
    pub(crate) misorders_decimals: bool,
    /// Its bounds of a column that has a dictionary are in the dictionary's order.
    pub(crate) orders_by_dictionary: bool,
}

impl Habits {
    /// `created_by` is of the form `parquet-mr version 1.16.0 (build 402c381)`.
    pub(super) fn of(created_by: &[u8]) -> Self {
        let text = str::from_utf8(created_by).unwrap_or_default();
        let (name, version) = text.split_once(" version ").unwrap_or((text, ""));
        let mut numbers = version.split('.').map(|number| number.parse::<u32>().ok());
        let (major, minor) = (numbers.next().flatten(), numbers.next().flatten());
        Self {
            indexes_whole_rows: name.starts_with("Polars")
                || matches!(
                    (name, major),
                    ("parquet-mr" | "parquet-cpp-arrow", _) | ("parquet-rs", Some(41..))
                ),
            hides_compression: matches!((name, major), ("parquet-cpp", Some(..2))),
            misorders_decimals: match name {
                "parquet-cpp" | "" => true,
                "parquet-cpp-arrow" => major < Some(4),
                "parquet-rs" => major < Some(41),
                "parquet-mr" => (major, minor) < (Some(1), Some(10)),
                _ => false,
            },
            orders_by_dictionary: name.starts_with("fastparquet"),
        }
    }
}
