# make lint        every checker, over all code and pages
# make lint-deep   the C files again, with the static analyzer's full search, which takes minutes
# make format      rewrites the C and Python files in the house style

C_SOURCES := $(wildcard filters/*.c tests/*/*.c) $(LIB_SOURCES)
C_HEADERS := $(wildcard lib/*/*.h lib/*/*/*.h tests/*/*.h)
with_first_line = $(shell find .ci pipelines tests -type f ! -name '*.*' \
	-exec awk 'FNR == 1 && /^.!.*$1/ { print FILENAME }' {} +)
SHELL_FILES = $(call with_first_line,sh$$) \
	$(shell find pipelines tests -name '*.sh' -o -name '*.bash')
PYTHON_TOOLS = $(call with_first_line,python) $(shell find tests/tools -name '*.py')
PYTHON_FILES = $(sort $(PYTHON_TOOLS) $(shell find tests -name '*.py'))
C_STAMPS := $(C_SOURCES:%=$(BUILD)/lint/%.ok)

# The steps that the analyzer may take in a function. With its own limit of 225000 it takes over four
# times as long to reach the same blocks, by more paths.
ANALYZER_STEPS := 30000

.PHONY: lint lint-deep lint-all lint-format lint-c lint-shell lint-man lint-python lint-includes \
	lint-types lint-symbols format

# Homebrew keeps llvm off PATH, and Apple's has neither clang-tidy nor libFuzzer.
lint fuzzer: export PATH := $(if $(BREW),$(BREW)/opt/llvm/bin:)$(PATH)

lint:
	@$(MAKE) -s -k $(JOBS) lint-all
	@echo "lint: clean"

lint-deep:
	@$(MAKE) -s -k $(JOBS) lint-c BUILD=$(BUILD)/deep ANALYZER_STEPS=225000

lint-all: lint-format lint-includes lint-types lint-shell lint-man lint-python lint-symbols lint-c

lint-format:
	clang-format --dry-run --Werror $(C_SOURCES) $(C_HEADERS)

lint-c: $(C_STAMPS)

$(C_STAMPS): $(BUILD)/lint/%.ok: % .clang-tidy | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -Werror -MMD -MP -MT $@ -MF $@.d -fsyntax-only $<
	clang-tidy --quiet $< -- $(LANGUAGE) $(INCLUDES) $(WARNINGS) \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS) >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }
	@touch $@

lint-includes:
	@tests/tools/check-includes lib

lint-types:
	@tests/tools/check-types lib

# Of two functions with one name in an archive, the linker silently takes the first.
lint-symbols: $(LIBRARY)
	@nm -A -g -P $< | awk '$$3 ~ /^[BCDRST]$$/ && seen[$$2]++ { \
		print $$1, $$2, "is exported twice"; status = 1 } END { exit status || !NR }'

lint-shell:
	shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_FILES)

lint-man:
	mandoc -T lint -W warning $(wildcard man/*.[1-9]) </dev/null

lint-python:
	ruff check --quiet $(PYTHON_FILES)
	ruff format --quiet --diff $(PYTHON_FILES)
	MYPYPATH=tests/tools mypy --strict --scripts-are-modules --no-error-summary \
		--cache-dir $(BUILD)/lint/mypy $(PYTHON_TOOLS)

format:
	@clang-format -i $(C_SOURCES) $(C_HEADERS)
	@ruff format --quiet $(PYTHON_FILES)

-include $(wildcard $(C_STAMPS:%=%.d))
