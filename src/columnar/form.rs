//! What a field's Arrow type has that its Parquet type does not say.

use arrow_schema::DataType as ArrowType;

pub(crate) const EXTENSION_NAME: &str = "ARROW:extension:name";
pub(crate) const EXTENSION_METADATA: &str = "ARROW:extension:metadata";

#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    pub(crate) layout: Layout,
    pub(crate) metadata: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Layout {
    #[default]
    Usual,
    /// A string, a binary or a list with 64-bit offsets.
    Large,
    /// A string or a binary as views.
    View,
    /// A list with this many elements.
    FixedList(usize),
    SortedMap,
    /// A number that means something else, or a decimal of another width.
    As(ArrowType),
}

impl Form {
    pub(crate) fn extension(&self) -> Option<&str> {
        let mut entries = self.metadata.iter();
        entries.find_map(|(key, value)| (key == EXTENSION_NAME).then_some(&**value))
    }

    /// An extension type holds only on the type that it was written with.
    pub(crate) fn forget_extension(&mut self) {
        (self.metadata).retain(|(key, _)| key != EXTENSION_NAME && key != EXTENSION_METADATA);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let texts = self
            .metadata
            .iter()
            .map(|(key, value)| key.len() + value.len());
        size_of::<Self>() + size_of_val(&self.metadata[..]) + texts.sum::<usize>()
    }
}
