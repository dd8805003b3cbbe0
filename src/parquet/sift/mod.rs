//! From a filter to the selection of the rows that pass it.
//!
//! Every test becomes a set of keys, and the filter a list of steps. The steps are run on ever better
//! evidence, each time for the rows that are left: the footer, then indexes, Bloom filters and
//! dictionaries, then the pages themselves.

mod bounds;
mod coding;
mod column;
mod cut;
mod evaluate;
mod evidence;
mod key_set;
mod matcher;
mod program;
mod select;
mod test;

pub use self::select::Precision;
