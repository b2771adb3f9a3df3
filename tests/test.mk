# make test             every test; CORPUS names the folder of real traces, if there is one
# make test-NAME        tests/command/test_NAME.py alone
# make unit-NAME        tests/unit/NAME_test.c alone
# make test-sanitized   the tests of the C code, under AddressSanitizer and UBSan
# make test-threads     those of the threaded paths, under ThreadSanitizer

CORPUS ?= ../shared/corpus
PYTHON ?= python3
JOBS = $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(shell getconf _NPROCESSORS_ONLN))
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

UNIT_NAMES := $(patsubst tests/unit/%_test.c,%,$(wildcard tests/unit/*_test.c))
UNIT_PROGRAMS := $(UNIT_NAMES:%=$(BUILD)/unit/%_test)
UNIT_TESTS := $(UNIT_NAMES:%=unit-%)
COMMAND_TESTS := $(patsubst tests/command/test_%.py,test-%,$(wildcard tests/command/test_*.py))

# These test scripts and tools, or run code that the others do, so they need no sanitized run.
UNSANITIZED_TESTS := $(addprefix test-,android_capture compat completions cores demo lint_tools \
	manual rules xct_export xct_record)

# Generated inputs, which the sanitized builds share with the usual one.
export TABTRACE_GENERATED ?= $(abspath $(BUILD))/test-inputs

RESULTS := $(BUILD)/results
RUN_TEST = TABTRACE_BUILD="$(abspath $(BUILD))" TABTRACE_CORPUS="$(abspath $(CORPUS))" \
	$(PYTHON) -B tests/tools/run-test --result $(RESULTS)/$@

.PHONY: test test-sanitized test-threads $(UNIT_TESTS) $(COMMAND_TESTS)

test:
	@tests/tools/install-packages build test
	@rm -rf $(RESULTS)
	@$(MAKE) -s $(JOBS) all $(UNIT_PROGRAMS)
	@$(MAKE) -s -k $(JOBS) $(UNIT_TESTS) $(filter-out $(LEFT_OUT),$(COMMAND_TESTS)); \
		status=$$?; tests/tools/add-results $(RESULTS)/* && exit $$status

test-sanitized:
	@TABTRACE_SANITIZED=1 $(MAKE) test BUILD=$(BUILD)/sanitized CFLAGS="$(SANITIZE)" \
		LEFT_OUT="$(UNSANITIZED_TESTS) $(LEFT_OUT)"

test-threads:
	@TABTRACE_SANITIZED=1 $(MAKE) -s $(JOBS) test-cores unit-track \
		BUILD=$(BUILD)/threads CFLAGS="-O0 -g1 -fsanitize=thread"

$(COMMAND_TESTS): test-%: all
	@$(RUN_TEST) tests/command/test_$*.py

$(UNIT_TESTS): unit-%: $(BUILD)/unit/%_test
	@$(RUN_TEST) $<

$(UNIT_PROGRAMS): $(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(BUILD)/obj/tests/unit/check.o \
		$(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)
