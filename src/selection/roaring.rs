//! Selections to and from the `roaring` crate's bitmaps, by way of the stored form that both read.

use ::roaring::{RoaringBitmap, RoaringTreemap};

use super::builder::clear_for;
use super::set::Selection;
use crate::bitmap::Format;
use crate::error::{Error, Result};

macro_rules! convert {
    ($bitmap:ty, $format:expr) => {
        /// Needs the feature `roaring-0_12`. It fails as [`Selection::from_bitmap`] does.
        impl TryFrom<&$bitmap> for Selection {
            type Error = Error;

            fn try_from(bitmap: &$bitmap) -> Result<Self> {
                let mut bytes = Vec::new();
                clear_for(&mut bytes, bitmap.serialized_size())?;
                bitmap.serialize_into(&mut bytes).map_err(Error::internal)?;
                Self::from_bitmap(&bytes, $format)
            }
        }

        /// Needs the feature `roaring-0_12`. It fails as [`Selection::serialize`] does.
        impl TryFrom<&Selection> for $bitmap {
            type Error = Error;

            fn try_from(selection: &Selection) -> Result<Self> {
                let bytes = selection.serialize($format)?;
                Self::deserialize_unchecked_from(&bytes[..]).map_err(Error::internal)
            }
        }
    };
}

convert!(RoaringBitmap, Format::Roaring32);
convert!(RoaringTreemap, Format::Roaring64);
