"""Pins what users' programs and files may rely on. No line of surface.txt is ever taken away.

A line is a command, an option, a variable, a route, a public Python name, or the path of a field
in a JSON document or a TOML file. In a path, `[]` stands for any item and `*` for any key.
"""

import inspect
from pathlib import Path
from types import SimpleNamespace
from typing import get_type_hints

from pydantic import TypeAdapter
from typer.main import get_command

import judgefarm
import judgefarm_kit
from judgefarm.api import experiments, generation, judging
from judgefarm.cli.main import app
from judgefarm.farm import protocol
from judgefarm.farm.server.public import public_routes
from judgefarm.model.app import AppFile
from judgefarm.model.batch import BadRow
from judgefarm.model.experiment import ExperimentFile
from judgefarm.model.generated import GeneratedRow
from judgefarm.model.measures import Measures
from judgefarm.model.reports.batches import AuditReport, PredictionReport
from judgefarm.model.reports.pairs import PairReport
from judgefarm.model.reports.rates import RateReport
from judgefarm.model.reports.trials import TrialComparison, TrialReport
from judgefarm.model.run_record import RunRecord
from judgefarm.model.task import TaskFile
from judgefarm.model.trial import DriverFile, SiteFile
from judgefarm.store.devbrowse import to_row
from judgefarm.trials.course.entering import CourseRunResult


def result_of(operation):
    return get_type_hints(operation)["return"]


LISTED = Path(__file__).with_name("surface.txt")
MADE_BY_USERS = ("Client", "Defect", "File", "Unmet")
DOCUMENTS = {
    "tasks": list[judgefarm.Task],
    "judge": judgefarm.Verdict,
    "judge-predictions": result_of(judging.judge_predictions),
    "selftest": result_of(judging.selftest),
    "audit": result_of(judging.audit),
    "mutate": result_of(judging.mutate),
    "generate": result_of(generation.generate),
    "generated-row": GeneratedRow,
    "rejudge": result_of(judging.rejudge),
    "pair": result_of(experiments.pair),
    "run": result_of(experiments.run),
    "pair-dry-run": result_of(experiments.dry_run),
    "trial-course.runs": list[CourseRunResult],
    "farm.status": protocol.FarmStatus,
    "farm.progress": protocol.Progress,
    "report.pairs": PairReport,
    "report.runs": RateReport,
    "report.predictions": PredictionReport,
    "report.audit": AuditReport,
    "report.trials": TrialReport,
    "report.trial-comparison": TrialComparison,
}
FILES = {
    "app": AppFile,
    "task": TaskFile,
    "experiment": ExperimentFile,
    "site": SiteFile,
    "driver": DriverFile,
}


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


def paths(schema, path, definitions):
    """Yields the path of each field that a JSON schema allows, at any depth."""
    if reference := schema.get("$ref"):
        yield from paths(definitions[reference.rpartition("/")[2]], path, definitions)
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from paths(choice, path, definitions)
    if "items" in schema:
        yield from paths(schema["items"], f"{path}[]", definitions)
    for value in (
        schema.get("additionalProperties"),
        *schema.get("patternProperties", {}).values(),
    ):
        if isinstance(value, dict):
            yield from paths(value, f"{path}.*", definitions)
    for name, value in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from paths(value, f"{path}.{name}", definitions)


def fields(record, root, mode="serialization"):
    schema = TypeAdapter(record).json_schema(mode=mode)
    return paths(schema, root, schema.get("$defs"))


def fields_without_a_schema():
    """Yields the fields that a serializer function writes, which only an example shows."""
    bad_row = BadRow(line=1, problem="", task=None, models=(), digest="")
    batch = DOCUMENTS["judge-predictions"](batch="", ok=False, cases=(), bad_rows=[bad_row])
    for name in batch.model_dump()["bad_rows"][0]:
        yield f"json judge-predictions.bad_rows[].{name}"

    root = "json pair.runs[]"
    run = RunRecord.model_construct(status="pass", ending="finished", setup={}, measures=Measures())
    yield from (f"{root}.{column}" for column in to_row(run))
    yield from fields(Measures, root)
    yield from fields(get_type_hints(RunRecord)["rejudged"], f"{root}.rejudged")


def surface():
    yield from commands(get_command(app), "judgefarm")
    for package in (judgefarm, judgefarm_kit):
        for name in package.__all__:
            yield from calls(getattr(package, name), f"{package.__name__}.{name}")
    for route in public_routes(SimpleNamespace(store=None)).routes:
        yield from (f"{method} {route.path}" for method in route.methods)
    for name, record in DOCUMENTS.items():
        yield from fields(record, f"json {name}")
    yield from fields_without_a_schema()
    for name, record in FILES.items():
        yield from fields(record, f"toml {name}", "validation")


def test_the_public_surface_is_the_listed_one():
    listed, found = set(LISTED.read_text().splitlines()), set(surface())
    assert sorted(listed - found) == [], "These were released, and must keep working."
    assert sorted(found - listed) == [], f"Make these private, or add them to {LISTED.name}."
