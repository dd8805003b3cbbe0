//! Keeps the README and docs/ true: their code is code that the tests compile, and their links lead
//! somewhere.

use std::fs;
use std::path::{Path, PathBuf};

/// A fence's language, and the extensions of the files that its code may come from.
const LANGUAGES: &[(&str, &[&str])] = &[
    ("c", &["c", "h"]),
    ("cpp", &["cpp", "hpp"]),
    ("c++", &["cpp", "hpp"]),
    ("rust", &["rs"]),
    ("java", &["java"]),
    ("cmake", &["txt"]),
];

/// The directories whose sources `make test`, `make demo` and `make test-install` compile.
const COMPILED: &[&str] = &["examples", "include", "java", "src", "tests"];

struct Block {
    line: usize,
    language: String,
    code: String,
}

/// A Markdown page, split into its fenced blocks and the lines outside them.
#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    prose: Vec<String>,
}

impl Page {
    fn parse(text: &str) -> Self {
        let mut page = Self::default();
        let mut lines = text.lines().zip(1..);
        while let Some((text, line)) = lines.next() {
            let Some(info) = text.trim().strip_prefix("```") else {
                page.prose.push(text.to_owned());
                continue;
            };
            let body = lines.by_ref().map(|(text, _)| text);
            let body: Vec<_> = body.take_while(|text| text.trim() != "```").collect();
            page.blocks.push(Block {
                line,
                language: info.split([',', ' ']).next().unwrap().to_lowercase(),
                code: body.join("\n"),
            });
        }
        page
    }

    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path);
        Self::parse(&text.unwrap_or_else(|error| panic!("{}: {error}", path.display())))
    }

    /// The targets of inline links, images and link definitions, but for those with a scheme.
    fn relative_links(&self) -> Vec<String> {
        let mut links = Vec::new();
        for line in &self.prose {
            let outside_code: String = line.split('`').step_by(2).collect();
            let inline = outside_code.split("](").skip(1);
            let defined = line.strip_prefix('[').and_then(|l| l.split_once("]: "));
            let targets = inline.chain(defined.map(|(_, target)| target));
            links.extend(targets.map(|rest| rest.split([')', ' ']).next().unwrap().to_owned()));
        }
        links.retain(|link| !link.contains(':'));
        links
    }

    /// Whether a heading gets this anchor on GitHub.
    fn has_anchor(&self, anchor: &str) -> bool {
        let mut headings = self.prose.iter().filter(|line| line.starts_with('#'));
        headings.any(|heading| {
            let mut slug = heading.trim_start_matches('#').trim().to_lowercase();
            slug.retain(|c| c.is_alphanumeric() || " -_".contains(c));
            slug.replace(' ', "-") == anchor
        })
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_under(directory: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).into_iter().flatten() {
        let path = entry.unwrap().path();
        let extension = path.extension().unwrap_or_default();
        // A page must not quote a build's output, or the examples of an earlier release.
        if path.is_dir() && !path.ends_with("target") && !path.ends_with("tests/abi") {
            files.extend(files_under(&path, extensions));
        } else if extensions.iter().any(|wanted| extension == *wanted) {
            files.push(path);
        }
    }
    files
}

fn pages() -> Vec<PathBuf> {
    let mut pages = files_under(&root().join("docs"), &["md"]);
    pages.push(root().join("README.md"));
    pages
}

/// Whether `code` is a run of whole lines of `source`, apart from indentation.
fn is_excerpt(code: &str, source: &str) -> bool {
    let code: Vec<_> = code.trim().lines().map(str::trim).collect();
    let source: Vec<_> = source.lines().map(str::trim).collect();
    !code.is_empty() && source.windows(code.len()).any(|lines| lines == code)
}

fn resolves(link: &str, page: &Path) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.parent().unwrap().join(file),
    };
    let into_page = !anchor.is_empty() && target.extension().is_some_and(|e| e == "md");
    target.exists() && (!into_page || Page::read(&target).has_anchor(anchor))
}

#[test]
fn every_code_block_is_an_excerpt_of_a_compiled_source() {
    let mut strays = Vec::new();
    for (language, extensions) in LANGUAGES {
        let sources: Vec<_> = (COMPILED.iter())
            .flat_map(|directory| files_under(&root().join(directory), extensions))
            .filter_map(|path| fs::read_to_string(path).ok())
            .collect();
        for path in pages() {
            for block in Page::read(&path).blocks {
                let quoted = |source: &String| is_excerpt(&block.code, source);
                if block.language == *language && !sources.iter().any(quoted) {
                    strays.push(format!("{}:{}", path.display(), block.line));
                }
            }
        }
    }
    assert!(strays.is_empty(), "no source holds these: {strays:#?}");
}

#[test]
fn every_relative_link_resolves() {
    let mut broken = Vec::new();
    for path in pages() {
        for link in Page::read(&path).relative_links() {
            if !resolves(&link, &path) {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these lead nowhere: {broken:#?}");
}

#[test]
fn an_excerpt_may_differ_in_indentation_only() {
    let source = "int main(void) {\n  int a = 1;\n  int b = 2;\n  return a + b;\n}";
    assert!(is_excerpt("int a = 1;\nint b = 2;", source));
    assert!(!is_excerpt("int a = 1;\nreturn a + b;", source));
    assert!(!is_excerpt("a = 1;", source));
    assert!(!is_excerpt("", source));
}

#[test]
fn a_page_gives_up_its_blocks_links_and_anchors() {
    let page = Page::parse(concat!(
        "## The `skip` call, in C\n",
        "[`a`](a.md#b), ![chart](c.svg), `f[0](x)` and [site](https://example.com)\n",
        "```rust,ignore\n# [not](a link)\n```\n",
        "[d]: d.md\n",
    ));
    assert_eq!(page.relative_links(), ["a.md#b", "c.svg", "d.md"]);
    assert!(page.has_anchor("the-skip-call-in-c") && !page.has_anchor("the-skip-call"));
    let [block] = &page.blocks[..] else {
        panic!("expected one block");
    };
    assert_eq!((block.line, &*block.language), (3, "rust"));
}
