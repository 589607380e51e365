# make             the environment, the kernels, and grammars/ compiled into build/
# make demo        segment a sample, and export its lattices
# make test, lint, lowest   the checks that CI runs
# make bench, reproduce, readers, translate, labels, model   these need DATA=folder; see docs/data.md
# make fuzz        fuzz the parsers and kernels under AddressSanitizer

PYTHON ?= python3
DATA ?= data
BENCHMARKS ?= accuracy encodings lattices lattice_speed tagger search jieba_interface standards user_words export raw_text speed commands scale
FUZZ_SECONDS ?= 600
CHECKED := .build/checked
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
FSTSEG := $(BIN)/fstseg
MODEL := build/default.fstseg

# Folders count too, so that adding or removing a file is noticed.
found = $(shell find $(1) -name __pycache__ -prune -o -print)
KERNELS := $(shell grep -rl --include='*.py' '^. cython:' fstseg; find fstseg -name '*.pxd')
COMPILER := $(wildcard fstseg/model/*.py fstseg/model/pack/*.py fstseg/fst/*.py fstseg/fst/templates/* fstseg/text/*.py fstseg/files/*.py)

.PHONY: all demo test lint lowest bench reproduce readers translate fuzz labels model clean
.DELETE_ON_ERROR:

all: $(MODEL)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) 'pip>=25.1'
	$(PIP) --group build
	@echo "Compiling the kernels; this takes a minute or two."
	PYTHONWARNINGS=ignore $(PIP) --no-build-isolation --editable .
	$(PIP) --only-binary pynini pynini || echo "pynini has no wheel here; see docs/grammars.md."
	touch $@

.venv/group-%: .venv/installed
	$(PIP) --group $*
	touch $@

.venv/kernels: .venv/installed setup.py $(KERNELS)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

$(MODEL): .venv/kernels $(COMPILER) $(call found,grammars models)
	$(BIN)/python -B -m fstseg compile grammars --model models/default --output build --update --drop-missing

demo: $(MODEL)
	$(FSTSEG) segment examples/sample.txt
	$(FSTSEG) lattice examples/sample.txt --format moses -o build/sample.plf
	$(FSTSEG) lattice examples/sample.txt --format fst -o build/sample.fst.txt
	$(FSTSEG) lattice examples/sample.txt --format svg -o build/sample.svg
	@echo "The lattices are in build/sample.plf, build/sample.fst.txt and build/sample.svg."

test: $(MODEL) .venv/group-test
	$(BIN)/python -m pytest --numprocesses auto --dist loadfile

lint: .venv/group-lint .venv/group-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Each dependency at the lowest version that pyproject.toml allows. They need Python 3.11 or 3.12.
.build/lowest: pyproject.toml | .venv/installed
	rm -rf $@
	$(PIP) --target $@ --no-deps --no-compile --only-binary :all: \
		$$(sed -nE '/^dependencies/,/^]/s/^ *"([^;]*)>=([^;]*)",$$/\1==\2/p' $<)

lowest: $(MODEL) .build/lowest
	PYTHONPATH=.build/lowest $(BIN)/python tests/installed.py --checkout

bench: $(MODEL) .venv/group-bench
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name $(DATA) || exit; done

reproduce readers: $(MODEL) .venv/group-bench
	$(BIN)/python -m benchmarks.$@ $(DATA)

translate: $(MODEL) .venv/group-translate
	$(BIN)/python -m examples.translate $(DATA)

# Only for the genres that DATA/open/labelled lacks. It wants a GPU.
labels: .venv/kernels .venv/group-teacher
	$(BIN)/python -m recipe.teacher $(DATA)

model: .venv/kernels
	$(BIN)/python -m recipe.folding $(DATA)
	$(BIN)/python -m recipe.names $(DATA)
	$(BIN)/python -m recipe.morphology $(DATA)
	$(MAKE)
	$(BIN)/python -m recipe.model $(DATA)
	$(BIN)/python -m recipe.ud $(DATA)
	$(MAKE)
	$(BIN)/python -m recipe.taggers $(DATA)
	$(BIN)/python -m recipe.word_lists $(DATA)
	$(MAKE)

# The checked kernels are built in a copy of the tree, so that they never replace the fast ones.
# They link no sanitizer runtime: Atheris brings its own.
fuzz: $(addprefix fuzz-,model arpa rules dictionary corpus kernels)

$(CHECKED)/ready: $(MODEL) .venv/group-fuzz $(wildcard fuzz/*.py)
	mkdir -p $(CHECKED)/build
	git ls-files -z --cached --others --exclude-standard | xargs -0 cp -p --parents -t $(CHECKED)
	cp $(MODEL) $(CHECKED)/build
	cd $(CHECKED) && FSTSEG_CHECKED=1 CFLAGS=-fsanitize=address LDFLAGS=-static-libasan \
		$(CURDIR)/$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

fuzz-%: $(CHECKED)/ready
	cd $(CHECKED) && LD_PRELOAD="$$(ls $(CURDIR)/.venv/lib/*/site-packages/asan_with_fuzzer.so) libstdc++.so.6" \
		ASAN_OPTIONS=detect_leaks=0:detect_odr_violation=0:malloc_context_size=0 PYTHONMALLOC=malloc \
		$(CURDIR)/$(BIN)/python -m fuzz $* inputs/$* -max_total_time=$(FUZZ_SECONDS) \
		-max_len=2048 -timeout=60 -rss_limit_mb=4096 -verbosity=0 -print_final_stats=1

clean:
	rm -rf .build .venv build
	find fstseg -name '*.so' -delete
