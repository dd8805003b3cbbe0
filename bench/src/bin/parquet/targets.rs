//! The project's targets for speed and memory, and which cases miss them.

use rowsift_bench::timing::geometric_mean;

use crate::race::heading;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    EachAtLeast,
    EachAtMost,
    MeanAtLeast,
}

struct Target {
    name: &'static str,
    rule: Rule,
    bound: f64,
    cases: Vec<(String, f64)>,
}

#[derive(Default)]
pub struct Targets(Vec<Target>);

impl Targets {
    pub fn each_at_least(&mut self, name: &'static str, bound: f64, case: &str, value: f64) {
        self.cases(name, Rule::EachAtLeast, bound)
            .push((case.into(), value));
    }

    pub fn each_at_most(&mut self, name: &'static str, bound: f64, case: &str, value: f64) {
        self.cases(name, Rule::EachAtMost, bound)
            .push((case.into(), value));
    }

    /// The mean is geometric.
    pub fn mean_at_least(&mut self, name: &'static str, bound: f64, case: &str, value: f64) {
        self.cases(name, Rule::MeanAtLeast, bound)
            .push((case.into(), value));
    }

    fn cases(&mut self, name: &'static str, rule: Rule, bound: f64) -> &mut Vec<(String, f64)> {
        let known = self.0.iter().position(|t| (t.name, t.rule) == (name, rule));
        let place = known.unwrap_or_else(|| {
            let cases = Vec::new();
            self.0.push(Target {
                name,
                rule,
                bound,
                cases,
            });
            self.0.len() - 1
        });
        &mut self.0[place].cases
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn print(&self) {
        let columns = "ratio | target | cases | least | geometric mean | most | verdict";
        heading(&self.0, columns);
        self.0.iter().for_each(Target::print);
    }
}

impl Target {
    fn print(&self) {
        let Self { name, bound, .. } = *self;
        let values = || self.cases.iter().map(|(_, value)| *value);
        let count = self.cases.len();
        let mean = geometric_mean(&Vec::from_iter(values()));
        let (least, most) = (values().fold(mean, f64::min), values().fold(mean, f64::max));
        let missing = |misses: &dyn Fn(f64) -> bool| {
            let cases = self.cases.iter().filter(|(_, value)| misses(*value));
            Vec::from_iter(cases.map(|(case, value)| format!("{case} {value:.2}")))
        };
        let (rule, misses) = match self.rule {
            Rule::EachAtLeast => ("each ≥", missing(&|value| value < bound)),
            Rule::EachAtMost => ("each ≤", missing(&|value| value > bound)),
            Rule::MeanAtLeast if mean < bound => ("mean ≥", vec![format!("{mean:.2}")]),
            Rule::MeanAtLeast => ("mean ≥", Vec::new()),
        };
        let verdict = match misses.is_empty() {
            true => "met".to_owned(),
            false => format!("MISSED: {}", misses.join(", ")),
        };
        let spread = format!("{least:.2} | {mean:.2} | {most:.2}");
        println!("| {name} | {rule} {bound} | {count} | {spread} | {verdict} |");
    }
}
