PYTHON ?= python3
BIN := .venv/bin
JUDGEFARM := $(BIN)/judgefarm
SELECTION = $(if $(THOROUGH),,-m 'not thorough')

.PHONY: setup selftest audit demo up down test test-processes test-containers lint check check-full stability bench docs lock

setup: .venv/ready

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "judgefarm needs Python 3.11 or later; name one with: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
	  command='apt-get update && apt-get install -y --no-install-recommends python3-venv'; \
	  if [ "$$(id -u)" = 0 ]; then sh -c "$$command"; \
	  else echo "Python's venv module is missing. Run: sudo sh -c '$$command'" >&2; exit 3; fi; }
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@# Pip compiles no editable package, and under PYTHONDONTWRITEBYTECODE every start would.
	@$(BIN)/python -m compileall -q farm judges
	@touch $@

.venv/ready: .venv/installed
	$(JUDGEFARM) doctor --fix
	@touch $@

# Options go in ARGS, as in: make audit ARGS="assignee --fresh"
selftest audit: setup
	$(JUDGEFARM) $@ $(ARGS)

demo: setup
	$(JUDGEFARM) pair examples/demo.toml --scripted --fresh --local $(ARGS)

up down: setup
	$(JUDGEFARM) $@ $(ARGS)

test: test-processes test-containers

test-processes: setup
	$(BIN)/pytest --quiet --numprocesses auto --dist loadfile --ignore tests/containers $(SELECTION) $(ARGS)

# Apart from the others: a container that starts makes the tests' own Chrome drop requests.
test-containers: setup
	$(BIN)/pytest --quiet -rsP tests/containers $(SELECTION) $(ARGS)

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy farm judges benchmarks
	$(BIN)/lint-imports
	@if command -v actionlint >/dev/null; then actionlint .github/workflows/*.yml examples/*/*.yml; else echo "actionlint is not installed"; fi

check: lint test
	$(JUDGEFARM) selftest --local --fresh --shard 1/9
	$(JUDGEFARM) audit --local --fresh --shard 1/80
	$(JUDGEFARM) selftest --local --fresh dst-week-drag

# This takes hours, so a part that fails does not keep the later ones from running.
check-full: setup
	$(MAKE) --keep-going THOROUGH=1 lint test $(foreach suite,team-tasks roombook real,selftest-$(suite) audit-$(suite))

selftest-%: setup
	$(JUDGEFARM) selftest --local --fresh --suite $*

audit-%: setup
	$(JUDGEFARM) audit --local --fresh --suite $*

# Each benchmark takes a sample. This one is of the audit, as in: make bench SAMPLE="--shard 1/4"
bench: SAMPLE = --shard 1/24
bench: setup
	$(BIN)/python benchmarks/interval_coverage.py $(DEVBROWSE_RUNS)
	$(BIN)/python benchmarks/gate_errors.py
	$(BIN)/python benchmarks/report_speed.py
	$(BIN)/python benchmarks/page_speed.py
	$(BIN)/python benchmarks/warm_vs_cold.py
	$(BIN)/python benchmarks/pass_cost.py --shard 1/3
	$(BIN)/python benchmarks/farm_vs_embedded.py $(SAMPLE)
	$(BIN)/python benchmarks/slot_use.py audit $(SAMPLE)
	$(BIN)/python benchmarks/real_projects.py
	$(BIN)/python benchmarks/workspace_speed.py
	$(BIN)/python benchmarks/generation.py
	$(BIN)/python benchmarks/queue_speed.py
	$(BIN)/python benchmarks/pair_fairness.py
	$(BIN)/python benchmarks/replay_gate.py
	$(BIN)/python benchmarks/course_speed.py

stability: setup
	$(BIN)/python benchmarks/stability.py $(ARGS)

docs: setup
	$(JUDGEFARM) tasks --markdown > docs/reference/task-list.md

lock:
	$(BIN)/pip freeze --exclude-editable > constraints.txt
