//! A filter as a list of steps, each of which sends its rows on to one of two later steps.
//!
//! NOT is pushed down to the tests, and the tests of one column in an AND or an OR become one. Nothing
//! recurses, whatever the filter's depth.

use std::collections::{BTreeMap, HashMap};

use super::column::Column;
use super::test::Test;
use crate::error::{Error, Result};
use crate::filter::{self, Filter, Operator};
use crate::memory::headroom;
use crate::parquet::file::ParquetFile;
use crate::parquet::read::Finder;
use crate::selection::Selection;

/// Where rows go once they are decided.
const PASSED: usize = usize::MAX - 1;
const FAILED: usize = usize::MAX;
/// A merged test with more edges is not merged again, which bounds how often one is copied.
const MOST_MERGED_AGAIN: usize = 64;
/// More than a test, a literal or an operator takes while it is compiled.
const PART_BYTES: usize = 512;

pub(super) struct Program {
    pub(super) columns: Vec<Column>,
    pub(super) steps: Vec<Step>,
}

pub(super) struct Step {
    pub(super) test: Test,
    on_pass: usize,
    on_fail: usize,
}

enum Term {
    Test(Test),
    /// Its terms, by their places in the list of all, and how many steps they take.
    Junction {
        is_and: bool,
        terms: Vec<usize>,
        steps: usize,
    },
}

/// An AND or an OR whose operands are being gone through.
struct Junction<'a> {
    is_and: bool,
    /// The last is next. Each has whether it is negated.
    operands: Vec<(&'a Filter, bool)>,
    /// In the order in which they were first met.
    members: Vec<Member>,
    by_column: HashMap<usize, usize>,
}

enum Member {
    Tests(Vec<Test>),
    Term(Term),
}

struct Binder<'a> {
    file: &'a ParquetFile,
    finder: Finder<'a>,
    known_orders: Vec<bool>,
    places: HashMap<&'a [String], usize>,
    columns: Vec<Column>,
}

impl Program {
    pub(super) fn compile(filter: &Filter, file: &ParquetFile) -> Result<Self> {
        let (parts, bytes) = filter.size();
        headroom::check_if_large(parts * PART_BYTES + 3 * bytes)?;
        let mut binder = Binder {
            finder: Finder::of_paths(file.fields(), parts),
            known_orders: file.known.footer.known_orders(),
            places: HashMap::new(),
            columns: Vec::new(),
            file,
        };
        let (mut terms, mut above) = (Vec::new(), Vec::new());
        let mut open = Junction::new(true, (filter, false));
        let root = loop {
            let Some((filter, is_negated)) = open.operands.pop() else {
                let term = open.close(&mut terms);
                let Some(parent) = above.pop() else {
                    break term;
                };
                open = parent;
                match term {
                    Term::Test(test) if test.keys.edges.len() <= MOST_MERGED_AGAIN => {
                        open.add(test)
                    }
                    term => open.members.push(Member::Term(term)),
                }
                continue;
            };
            let operands = filter.operands().iter().rev();
            match filter.operator() {
                Operator::Test(test) => open.add(binder.bind(test, is_negated)?),
                Operator::Not => open.operands.extend(operands.map(|it| (it, !is_negated))),
                operator if (matches!(operator, Operator::And) ^ is_negated) == open.is_and => {
                    open.operands.extend(operands.map(|it| (it, is_negated)));
                }
                _ => {
                    let inner = Junction::new(!open.is_and, (filter, is_negated));
                    above.push(std::mem::replace(&mut open, inner));
                }
            }
        };
        Ok(Self {
            columns: binder.columns,
            steps: lay_out(root, terms),
        })
    }

    /// The rows that pass, if each test passes those of its rows that `passing` returns. Where that
    /// returns too many, so does this, and never too few.
    pub(super) fn run(
        &self,
        rows: Selection,
        mut passing: impl FnMut(&Test, &Selection) -> Result<Selection>,
    ) -> Result<Selection> {
        let mut waiting = BTreeMap::from([(0, rows)]);
        while let Some((at, rows)) = waiting.pop_first() {
            if at == PASSED {
                return Ok(rows);
            }
            let step = &self.steps[at];
            let passed = passing(&step.test, &rows)?;
            let failed = (step.on_fail != FAILED)
                .then(|| rows.and_not(&passed))
                .transpose()?;
            for (next, rows) in [(step.on_pass, Some(passed)), (step.on_fail, failed)] {
                if let Some(rows) = rows.filter(|rows| rows.cardinality() > 0) {
                    let all = waiting
                        .get(&next)
                        .map(|earlier: &Selection| earlier.or(&rows));
                    waiting.insert(next, all.unwrap_or(Ok(rows))?);
                }
            }
        }
        Selection::from_positions(&[])
    }
}

impl<'a> Binder<'a> {
    fn bind(&mut self, test: &'a filter::Test, is_negated: bool) -> Result<Test> {
        let in_column =
            |error: Error| error.within(format_args!("column `{}`", test.path.join(".")));
        let index = *self.places.entry(&test.path).or_insert(self.columns.len());
        if index == self.columns.len() {
            let (route, habits) = (
                self.finder.by_path(&test.path)?,
                self.file.known.footer.habits(),
            );
            let column = Column::bind(self.file.fields(), &route, &self.known_orders, habits);
            self.columns.push(column.map_err(in_column)?);
        }
        Test::bind(test, is_negated, index, &self.columns[index]).map_err(in_column)
    }
}

impl<'a> Junction<'a> {
    fn new(is_and: bool, first: (&'a Filter, bool)) -> Self {
        Self {
            is_and,
            operands: vec![first],
            members: Vec::new(),
            by_column: HashMap::new(),
        }
    }

    fn add(&mut self, test: Test) {
        let place = *self
            .by_column
            .entry(test.column)
            .or_insert(self.members.len());
        match self.members.get_mut(place) {
            Some(Member::Tests(tests)) => tests.push(test),
            _ => self.members.push(Member::Tests(vec![test])),
        }
    }

    /// Its members move to `terms`, unless it has only one.
    fn close(self, terms: &mut Vec<Option<Term>>) -> Term {
        let (is_and, first) = (self.is_and, terms.len());
        terms.extend(self.members.into_iter().map(|member| match member {
            Member::Tests(tests) => Some(Term::Test(Test::merge(tests, is_and))),
            Member::Term(term) => Some(term),
        }));
        if terms.len() == first + 1 {
            return terms.pop().flatten().expect("it was just added");
        }
        Term::Junction {
            steps: terms[first..].iter().flatten().map(Term::steps).sum(),
            terms: (first..terms.len()).collect(),
            is_and,
        }
    }
}

impl Term {
    fn steps(&self) -> usize {
        match self {
            Self::Test(_) => 1,
            Self::Junction { steps, .. } => *steps,
        }
    }
}

fn lay_out(root: Term, mut all: Vec<Option<Term>>) -> Vec<Step> {
    let mut steps = Vec::with_capacity(root.steps());
    let mut open = vec![(root, PASSED, FAILED)];
    while let Some((term, mut on_pass, mut on_fail)) = open.pop() {
        let mut next = steps.len() + term.steps();
        match term {
            Term::Test(test) => steps.push(Step {
                test,
                on_pass,
                on_fail,
            }),
            Term::Junction { is_and, terms, .. } => {
                for term in terms
                    .into_iter()
                    .rev()
                    .filter_map(|place| all[place].take())
                {
                    next -= term.steps();
                    open.push((term, on_pass, on_fail));
                    *(if is_and { &mut on_pass } else { &mut on_fail }) = next;
                }
            }
        }
    }
    steps
}
