//! What the topics share: files to read, ways to damage them, and the model of the right answer.

pub mod generate;
pub mod heap;
pub mod import;
pub mod isolate;
pub mod layout;
pub mod levels;
pub mod model;
pub mod parts;
pub mod predicate;
pub mod read;
pub mod recorder;
pub mod thrift;
pub mod write;
