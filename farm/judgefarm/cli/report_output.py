"""Prints a report, and writes the files that the options ask for."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from judgefarm.cli.output import err, out, plain, write_file
from judgefarm.model.errors import InputError
from judgefarm.model.words import short_path

if TYPE_CHECKING:
    from judgefarm.reports.rendering.renderer import ReportRenderer

PIPED_WIDTH = 160
SUFFIXES = (".html", ".md", ".json")


@dataclass(frozen=True)
class OutputOptions:
    """Made first, so that a wrong option stops a command before its work."""

    as_json: bool
    as_markdown: bool
    files: Sequence[Path]
    sources: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.as_json and self.as_markdown:
            raise InputError("Give --json or --markdown. --out FILE writes further forms.")
        for file in self.files:
            if file.suffix.lower() not in SUFFIXES:
                endings = ", ".join(SUFFIXES)
                raise InputError(f"--out takes a file that ends in {endings}; not {file}.")
            if any(file.resolve() == Path(source).resolve() for source in self.sources):
                raise InputError(f"{file} is the source of the report, and would be lost.")

    def show(self, forms: "ReportRenderer") -> None:
        written = [path for file in self.files for path in _write(forms, file)]
        if self.as_json or self.as_markdown:
            print(forms.json() if self.as_json else plain(forms.markdown()), end="", flush=True)
        else:
            print_text(forms)
        if written:
            err.print(plain(f"Wrote {', '.join(map(short_path, written))}."))


def print_text(forms: "ReportRenderer") -> None:
    print(plain(forms.text(out.width if sys.stdout.isatty() else PIPED_WIDTH)), end="", flush=True)


def _write(forms: "ReportRenderer", file: Path) -> list[Path]:
    match file.suffix.lower():
        case ".html":
            texts = {file: forms.html()}
        case ".json":
            texts = {file: forms.json()}
        case _:
            figures = forms.figures()
            names = {name: f"{file.stem}-{name}.svg" for name in figures}
            texts = {file: plain(forms.markdown(names))}
            texts |= {file.with_name(names[name]): svg for name, svg in figures.items()}
    for path, text in texts.items():
        write_file(path, text.encode(errors="replace"))
    return list(texts)
