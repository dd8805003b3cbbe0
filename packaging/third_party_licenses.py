"""Prints the licences of what is compiled into the released libraries.

Fails if a crate is offered only under a licence that is not known to be permissive.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

TARGETS = [
    f"{arch}-{system}"
    for arch in ("x86_64", "aarch64")
    for system in ("unknown-linux-gnu", "apple-darwin", "pc-windows-msvc")
]
PERMISSIVE = {"Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "ISC", "MIT", "Unicode-3.0", "Zlib"}
LICENSE_FILES = ("LICENSE", "LICENCE", "COPYING", "NOTICE")
# zstd offers BSD-3-Clause or GPL-2.0, and we take the first.
DECLINED = "zstd/COPYING"
PREAMBLE = """\
rowsift's native libraries contain the software below. The licence texts follow the list.

  Rust's standard library: MIT OR Apache-2.0, by The Rust Project Developers
  LLVM's libunwind and compiler-rt: Apache-2.0 WITH LLVM-exception"""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--features", "jni"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_permissive(expression: str) -> bool:
    """Whether every term that AND joins offers a choice that we accept."""
    terms = expression.split(" AND ")
    return all(PERMISSIVE.intersection(re.split(r" OR |[/()]", term)) for term in terms)


def license_texts(crate: Path) -> list[str]:
    """Looks one level down as well, where a -sys crate keeps the C library that it bundles."""
    files = sorted([*crate.glob("*"), *crate.glob("*/*")])
    return [
        file.read_text(encoding="utf-8", errors="replace").strip()
        for file in files
        if file.is_file()
        and file.name.upper().startswith(LICENSE_FILES)
        and not file.match(DECLINED)
    ]


def main() -> None:
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none", *targets)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = [
        crate
        for crate in json.loads(cargo("metadata", "--format-version", "1"))["packages"]
        if crate["source"] and (crate["name"], "v" + crate["version"]) in linked
    ]

    lines = [PREAMBLE]
    users: dict[str, list[str]] = {}
    for crate in crates:
        name, expression = crate["name"], crate["license"] or "no stated licence"
        if not is_permissive(expression):
            sys.exit(f"error: {name} is under {expression}, which a release cannot hold")
        texts = license_texts(Path(crate["manifest_path"]).parent)
        # A crate that ships no licence text has no copyright line either.
        credit = "" if texts else ", by " + ", ".join(crate["authors"] or ["its authors"])
        lines.append(f"  {name} {crate['version']}: {expression}{credit}")
        for text in texts:
            users.setdefault(text, []).append(name)
    for text, names in users.items():
        lines += ["", "=" * 80, ", ".join(dict.fromkeys(names)), "=" * 80, "", text]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
