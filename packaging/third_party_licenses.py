"""Prints the licences of the crates that are compiled into the released libraries."""

import json
import subprocess
import sys
from pathlib import Path

LICENSE_FILES = ("LICENSE", "LICENCE", "COPYING", "NOTICE")
# zstd offers BSD-3-Clause or GPL-2.0, and we take the first.
DECLINED = "zstd/COPYING"


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--features", "jni"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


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
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = [
        crate
        for crate in json.loads(cargo("metadata", "--format-version", "1"))["packages"]
        if crate["source"] and (crate["name"], "v" + crate["version"]) in linked
    ]

    lines = ["rowsift's native libraries contain Rust's standard library (MIT OR Apache-2.0) and:"]
    users: dict[str, list[str]] = {}
    for crate in crates:
        lines.append(f"  {crate['name']} {crate['version']}: {crate['license']}")
        for text in license_texts(Path(crate["manifest_path"]).parent):
            users.setdefault(text, []).append(crate["name"])
    for text, names in users.items():
        lines += ["", "=" * 80, ", ".join(dict.fromkeys(names)), "=" * 80, "", text]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
