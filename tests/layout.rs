//! No modules import each other in a circle.
//!
//! In every folder, its own file and each module in it are nodes. A path in one that leads into
//! another is an edge. A name that a folder re-exports leads to where it comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;
/// The paths that each module names, from the crate's root.
type Imports = BTreeMap<Module, Vec<Module>>;

fn read_folder(folder: &Path, module: &[String], out: &mut Imports) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = match name {
            "tests" => continue,
            "mod" | "lib" => module.to_vec(),
            _ => [module, &[name.to_owned()]].concat(),
        };
        if path.is_dir() {
            read_folder(&path, &inner, out);
        } else {
            let paths = paths_in(&fs::read_to_string(&path).unwrap(), &inner);
            out.insert(inner, paths);
        }
    }
}

/// Every path that starts with `crate`, `super` or `self`, outside comments and tests.
fn paths_in(source: &str, module: &[String]) -> Vec<Module> {
    let lines = source.lines().take_while(|&line| line != "mod tests {");
    let code = String::from_iter(lines.flat_map(|line| [line.split("//").next().unwrap(), " "]));
    let spaced = String::from_iter(code.replace("::", "\0").chars().flat_map(|letter| {
        let gap = (!letter.is_alphanumeric() && letter != '_').then_some(' ');
        gap.into_iter().chain([letter]).chain(gap)
    }));
    let (mut tokens, mut paths) = (spaced.split_whitespace().peekable(), Vec::new());
    while let Some(token) = tokens.next() {
        if matches!(token, "crate" | "super" | "self") && tokens.peek() == Some(&"\0") {
            read_tree(token, &mut tokens, module.to_vec(), &mut paths);
        }
    }
    paths
}

fn read_tree<'a>(
    first: &str,
    tokens: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
    mut path: Module,
    out: &mut Vec<Module>,
) {
    match first {
        "{" => {
            while let Some(token) = tokens.next().filter(|&token| token != "}") {
                match token {
                    "," => {}
                    "as" => drop(tokens.next()),
                    _ => read_tree(token, tokens, path.clone(), out),
                }
            }
            return;
        }
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        name => path.push(name.to_owned()),
    }
    match tokens.next_if_eq(&"\0").and_then(|_| tokens.next()) {
        Some(next) => read_tree(next, tokens, path, out),
        None => out.push(path),
    }
}

/// The module that defines what `path` names.
fn home(imports: &Imports, path: &[String]) -> Module {
    let len = (0..=path.len())
        .rfind(|&len| imports.contains_key(&path[..len]))
        .unwrap();
    let (module, name) = (&path[..len], path.get(len));
    let is_source = |other: &&Module| {
        other.len() > len + 1 && other.starts_with(module) && other.last() == name
    };
    let source = imports[module]
        .iter()
        .find(|other| is_source(other) && imports.contains_key(&other[..=len]));
    source.map_or(module.to_vec(), |source| home(imports, source))
}

/// The edges that are left once every node that imports nothing, or that nothing imports, is gone.
fn circles(imports: &Imports) -> BTreeSet<(String, String)> {
    let mut edges = BTreeSet::new();
    for (module, paths) in imports {
        for target in paths.iter().map(|path| home(imports, path)) {
            let shared = module
                .iter()
                .zip(&target)
                .take_while(|(a, b)| a == b)
                .count();
            let node = |path: &[String]| match path.get(..=shared) {
                Some(inner) => inner.join("::"),
                None => format!("{}::self", path.join("::")),
            };
            if *module != target {
                edges.insert((node(module), node(&target)));
            }
        }
    }
    loop {
        let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| targets.contains(from) && sources.contains(to));
        if edges.len() == before {
            return edges;
        }
    }
}

#[test]
fn the_crate_has_no_circle() {
    let mut imports = Imports::new();
    read_folder(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &[],
        &mut imports,
    );
    assert_eq!(circles(&imports), BTreeSet::new());
}

#[test]
fn a_circle_is_found_through_groups_folders_and_re_exports() {
    let files = [
        ("", "pub use self::a::One;"),
        ("a", "pub use self::inner::One;"),
        ("a inner", "use crate::{c::Three as Other, b::{self, Two}};"),
        ("b", "fn two() { super::One::new() } // crate::c"),
        ("c", "struct Three;"),
    ];
    let imports = Imports::from_iter(files.map(|(module, source)| {
        let module = Vec::from_iter(module.split_whitespace().map(str::to_owned));
        let paths = paths_in(source, &module);
        (module, paths)
    }));
    let edge = |from: &str, to: &str| (from.to_owned(), to.to_owned());
    assert_eq!(circles(&imports), [edge("a", "b"), edge("b", "a")].into());
}
