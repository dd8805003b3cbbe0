//! Finds the route to a projected field: the index of a child at each step from the root.

use std::collections::HashMap;

use super::options::Projected;
use crate::columnar::Field;
use crate::error::{Error, Result};

/// Up to this many entries, going through a group's names costs less than hashing them.
const FEW: usize = 16;

/// What a name or an id leads to.
#[derive(Clone, Default)]
enum Found<T> {
    #[default]
    Nothing,
    One(T),
    Several,
}

impl<T> Found<T> {
    fn add(&mut self, another: impl FnOnce() -> T) {
        *self = match self {
            Self::Nothing => Self::One(another()),
            _ => Self::Several,
        };
    }

    fn one(self, what: std::fmt::Arguments<'_>) -> Result<T> {
        let how_many = match self {
            Self::One(one) => return Ok(one),
            Self::Nothing => "no",
            Self::Several => "more than one",
        };
        Err(Error::invalid_argument(format_args!(
            "the file has {how_many} {what}"
        )))
    }
}

type Names<'a> = HashMap<&'a str, Found<usize>>;

pub(crate) struct Finder<'a> {
    root: &'a [Field],
    /// The names in each group that has been searched, by its address. `None` if entries are few.
    groups: Option<HashMap<*const Field, Names<'a>>>,
    /// Only the ids that are asked for.
    ids: HashMap<i32, Found<Vec<usize>>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(root: &'a [Field], entries: &[Projected]) -> Self {
        let mut ids = HashMap::from_iter(entries.iter().filter_map(|entry| match entry {
            Projected::Id(id) => Some((*id, Found::Nothing)),
            Projected::Path(_) => None,
        }));
        if !ids.is_empty() {
            find_ids(root, &mut Vec::new(), &mut ids);
        }
        let groups = (entries.len() > FEW).then(HashMap::new);
        Self { root, groups, ids }
    }

    /// For about this many paths, and no ids.
    pub(crate) fn of_paths(root: &'a [Field], count: usize) -> Self {
        let (groups, ids) = ((count > FEW).then(HashMap::new), HashMap::new());
        Self { root, groups, ids }
    }

    pub(super) fn find(&mut self, entry: &Projected) -> Result<Vec<usize>> {
        match entry {
            Projected::Path(path) => self.by_path(path),
            Projected::Id(id) => self.ids[id]
                .clone()
                .one(format_args!("field with the id {id}")),
        }
    }

    pub(crate) fn by_path(&mut self, path: &[String]) -> Result<Vec<usize>> {
        if path.is_empty() {
            return Err(Error::invalid_argument("a column's path is empty"));
        }
        let mut fields = self.root;
        let step = |name: &String| {
            let index = match self.child(fields, name) {
                Found::One(index) => index,
                other => other.one(format_args!("column `{}`", path.join(".")))?,
            };
            fields = fields[index].children();
            Ok(index)
        };
        path.iter().map(step).collect()
    }

    fn child(&mut self, fields: &'a [Field], name: &str) -> Found<usize> {
        let children = fields.iter().enumerate();
        let Some(groups) = self.groups.as_mut().filter(|_| fields.len() > FEW) else {
            let mut found = Found::Nothing;
            children
                .filter(|(_, field)| *field.name == *name)
                .for_each(|(index, _)| found.add(|| index));
            return found;
        };
        let names = groups.entry(fields.as_ptr()).or_insert_with(|| {
            let mut names = Names::with_capacity(fields.len());
            children.for_each(|(index, field)| names.entry(&field.name).or_default().add(|| index));
            names
        });
        names.get(name).cloned().unwrap_or_default()
    }
}

fn find_ids(fields: &[Field], route: &mut Vec<usize>, ids: &mut HashMap<i32, Found<Vec<usize>>>) {
    for (index, field) in fields.iter().enumerate() {
        route.push(index);
        if let Some(found) = field.id.and_then(|id| ids.get_mut(&id)) {
            found.add(|| route.clone());
        }
        find_ids(field.children(), route, ids);
        route.pop();
    }
}
