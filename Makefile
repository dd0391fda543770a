# Needs only Python and make. uv goes into .tools, and the project into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --locked
NLTK_DATA ?= .tools/nltk/lib/nltk_data
WORD_LISTS ?= /usr/share/dict
SAMPLED ?= .tools/sampled

.PHONY: run test lint starter

run: $(UV)
	$(RUN) --no-dev nextword suggest "I would like to "
	$(RUN) --no-dev nextword app

test: $(UV)
	$(RUN) pytest

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

starter: $(UV) $(NLTK_DATA)
	$(RUN) --extra deep python -m starter.sample $(SAMPLED)
	$(RUN) --extra deep python -m starter.pack $(SAMPLED)
	$(RUN) --extra deep python -m starter.build $(NLTK_DATA) $(WORD_LISTS) $(SAMPLED)

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv

.tools/nltk/lib/nltk_data: | $(UV)
	micromamba create --yes --prefix ./.tools/nltk --channel conda-forge nltk_data
