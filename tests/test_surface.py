"""What users' programs and files may rely on. What surface.txt lists is never taken away."""

import inspect
from pathlib import Path
from types import SimpleNamespace

from pydantic import TypeAdapter
from typer.main import get_command

import judgefarm
import judgefarm_kit
from judgefarm.authoring.mutation.results import MutantResult, MutantTally
from judgefarm.cli.main import app
from judgefarm.farm import protocol as farm
from judgefarm.farm.server.public import public_routes
from judgefarm.model import report
from judgefarm.model.app import AppFile
from judgefarm.model.batch import BadRow, BatchResult
from judgefarm.model.experiment import ExperimentFile
from judgefarm.model.run import Run
from judgefarm.model.task import Task, TaskFile
from judgefarm.model.trial import DriverFile, SiteFile
from judgefarm.trials.course.entering import Entered

LISTED = Path(__file__).with_name("surface.txt")
MADE_BY_USERS = ("Client", "Defect", "File", "Unmet")
RESULTS = BatchResult | BadRow | Task | Run | MutantResult | MutantTally | Entered
ANSWERS = farm.FarmStatus | farm.Progress
REPORTS = report.PairReport | report.PredictionReport | report.AuditReport
TRIALS = report.TrialReport | report.TrialComparison
FILES = AppFile | TaskFile | ExperimentFile | SiteFile | DriverFile


def commands(command, name):
    for parameter in command.params:
        if parameter.param_type_name == "option":
            yield from (f"{name} {flag}" for flag in parameter.opts + parameter.secondary_opts)
        if parameter.envvar:
            yield f"${parameter.envvar}"
    yield name
    for word, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{name} {word}")


def calls(thing, name):
    yield name
    if inspect.isfunction(thing):
        parameters = inspect.signature(thing).parameters.values()
        for place, each in enumerate(parameters):
            if each.name != "self":
                by_name = each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD)
                yield f"{name}({'*' if by_name else place}: {each.name})"
    elif inspect.isclass(thing) and name.count(".") == 1:
        for base in (each for each in thing.__mro__ if each.__module__.startswith("judgefarm")):
            for member, value in (inspect.get_annotations(base) | dict(vars(base))).items():
                made_by_users = member == "__init__" and thing.__name__ in MADE_BY_USERS
                if made_by_users or not member.startswith(("_", "model_")):
                    yield from calls(value, f"{name}.{member}")


def fields(kind, records, mode):
    for schema in TypeAdapter(records).json_schema(mode=mode)["$defs"].values():
        yield from (f"{kind} {schema['title']}.{name}" for name in schema.get("properties", ()))


def surface():
    yield from commands(get_command(app), "judgefarm")
    for package in (judgefarm, judgefarm_kit):
        for name in package.__all__:
            yield from calls(getattr(package, name), f"{package.__name__}.{name}")
    for route in public_routes(SimpleNamespace(store=None)).routes:
        yield from (f"{method} {route.path}" for method in route.methods)
    yield from fields("json", RESULTS | ANSWERS | REPORTS | TRIALS, "serialization")
    yield from fields("toml", FILES, "validation")


def test_the_public_surface_is_the_listed_one():
    listed, found = set(LISTED.read_text().splitlines()), set(surface())
    assert sorted(listed - found) == [], "These were released, and must keep working."
    assert sorted(found - listed) == [], f"Make these private, or add them to {LISTED.name}."
