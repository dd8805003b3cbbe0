//! What a writer says of the values in a column chunk or a page. All of it is only a hint, so what
//! cannot be parsed is absent.

use super::thrift::{BINARY, FALSE, I64, LIST, Parsed, STRUCT, TRUE, ThriftReader, invalid};

#[derive(Clone, Copy, Default)]
pub(crate) struct Statistics<'a> {
    /// The least and the greatest value in the column's order, as PLAIN stores them but for a length.
    pub(crate) bounds: Option<[&'a [u8]; 2]>,
    /// The deprecated pair, whose writers compared everything as signed.
    pub(crate) signed_bounds: Option<[&'a [u8]; 2]>,
    /// Whether the greatest is a stored value, and was not cut short.
    pub(crate) is_max_exact: Option<bool>,
    pub(crate) nulls: Option<u64>,
    pub(crate) nans: Option<u64>,
}

impl<'a> Statistics<'a> {
    pub(super) fn parse(reader: &mut ThriftReader<'a>) -> Parsed<Self> {
        let (mut parsed, mut bounds) = (Self::default(), [None; 7]);
        reader.fields(|reader, id, kind| {
            match (id, kind) {
                (1 | 2 | 5 | 6, BINARY) => bounds[id as usize] = Some(reader.binary()?),
                (3, I64) => parsed.nulls = reader.i64()?.try_into().ok(),
                (7, TRUE | FALSE) => parsed.is_max_exact = Some(kind == TRUE),
                (9, I64) => parsed.nans = reader.i64()?.try_into().ok(),
                _ => reader.skip(kind)?,
            }
            Ok(())
        })?;
        let pair = |min: usize, max: usize| Some([bounds[min]?, bounds[max]?]);
        (parsed.bounds, parsed.signed_bounds) = (pair(6, 5), pair(2, 1));
        Ok(parsed)
    }

    /// Calls `each` with those of every page of a column index. `None` if it is damaged or does not
    /// have this many, which may show only after some calls.
    pub(crate) fn of_pages(index: &'a [u8], pages: usize, each: impl FnMut(Self)) -> Option<()> {
        Self::parse_pages(index, pages, each).ok()
    }

    fn parse_pages(index: &'a [u8], pages: usize, mut each: impl FnMut(Self)) -> Parsed<()> {
        let mut lists: [Option<ThriftReader<'a>>; 5] = Default::default();
        ThriftReader::new(index, 0).fields(|reader, id, kind| {
            let known = [(1, TRUE), (2, BINARY), (3, BINARY), (5, I64), (8, I64)];
            if let (Some(slot), LIST) = (known.iter().position(|&(own, _)| own == id), kind) {
                let mut list = reader.clone();
                let (count, element) = list.list()?;
                // Either code of a flag may stand for a list of them.
                let element = if element == FALSE { TRUE } else { element };
                if (count, element) != (pages, known[slot].1) {
                    return invalid("a list does not fit the pages");
                }
                lists[slot] = Some(list);
            }
            reader.skip(kind)
        })?;
        let [Some(null_pages), Some(mins), Some(maxes), nulls, nans] = &mut lists else {
            return invalid("a list is missing");
        };
        let count = |list: &mut Option<ThriftReader<'a>>| -> Parsed<Option<u64>> {
            let number = list.as_mut().map(ThriftReader::i64).transpose()?;
            Ok(number.and_then(|number| number.try_into().ok()))
        };
        for _ in 0..pages {
            let (is_null, bounds) = (
                null_pages.byte()? == TRUE,
                [mins.binary()?, maxes.binary()?],
            );
            each(Self {
                bounds: (!is_null).then_some(bounds),
                // A count of 0 for a page of nulls is a writer's way of not knowing.
                nulls: count(nulls)?.filter(|&nulls| nulls > 0 || !is_null),
                nans: count(nans)?,
                ..Self::default()
            });
        }
        Ok(())
    }
}

/// For each column of a footer's list of orders, whether its bounds are in an order that is known: that
/// of its type, or IEEE 754's.
pub(super) fn known_orders(reader: &mut ThriftReader<'_>, columns: usize) -> Parsed<Vec<bool>> {
    if reader.structs()? != columns {
        return invalid("the orders do not fit the columns");
    }
    let order = |_| {
        let mut is_known = false;
        reader.fields(|reader, id, kind| {
            is_known = matches!((id, kind), (1 | 2, STRUCT));
            reader.skip(kind)
        })?;
        Ok(is_known)
    };
    (0..columns).map(order).collect()
}
