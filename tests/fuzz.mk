# make fuzz                   every libFuzzer target, with sanitizers, for FUZZ_SECONDS each
# make fuzz-NAME              one of them
# make fuzz FUZZ_RUNS=1000    a seeded round of that many inputs instead, as in CI
#
# An input that fails is left in $(BUILD)/fuzz. Fix the fault, and keep it in tests/fuzz/found.

FUZZ := $(abspath $(BUILD))/fuzz
FUZZ_SECONDS ?= 300
FUZZ_TARGETS := wire containers systrace json art simpleperf xml tables timelines benchmarks budgets
FUZZ_CFLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
SANDBOXED = -D_exit=sandbox_exit -Dcalloc=sandbox_calloc -Drealloc=sandbox_realloc \
	-Dfree=sandbox_free -DZSTD_DCtx_setParameter=sandbox_keep_zstd_window \
	-Dpthread_create=sandbox_refuse_thread -Dwaitpid=sandbox_waitpid \
	-Dmain=main_$(subst -,_,$(basename $(notdir $<)))
SEED_TESTS := pftrace_files pftrace_json pftrace_kernel pftrace_packets pftrace_profiles \
	pftrace_text xct2tsv xctoc freqsum \
	gpuagg jankblame janksum memsum railblame railsum stacksum stacksum_kinds stacksum_names \
	cpusum hangblame sliceblame slicesum startblame waitsum apple_joins apple_tables startsum tsv_reader tsvcheck tsvcmp

.PHONY: fuzz fuzzer $(FUZZ_TARGETS:%=fuzz-%)

fuzz:
	@$(MAKE) -s -k $(JOBS) $(FUZZ_TARGETS:%=fuzz-%)

fuzzer:
	@tests/tools/install-packages build test fuzz
	@$(MAKE) -s $(JOBS) BUILD=$(FUZZ) CC=clang WARNINGS= CFLAGS="$(FUZZ_CFLAGS)" $(FUZZ)/targets

# The seeds are the fixtures, and what the command tests give to the programs.
# An earlier `make test` with TABTRACE_SEEDS=folder has collected those already.
$(FUZZ)/seeds: | fuzzer
	@rm -rf $@.part && mkdir -p $@.part/inputs
ifdef TABTRACE_SEEDS
	@cp -R "$$TABTRACE_SEEDS/." $@.part/inputs
else
	@TABTRACE_SEEDS=$@.part/inputs $(MAKE) -s $(JOBS) RESULTS=$@.part $(SEED_TESTS:%=test-%) >/dev/null
endif
	@$(PYTHON) -B tests/tools/sort-seeds $@.part
	@mv $@.part $@

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: fuzzer $(FUZZ)/seeds
	@tests/tools/fuzz $(FUZZ) $* $(if $(FUZZ_RUNS),--runs $(FUZZ_RUNS),--seconds $(FUZZ_SECONDS))

# Only the make that `fuzzer` starts builds this.
$(BUILD)/targets: EXTRA_LIBS = -fsanitize=fuzzer $(UNICODE_LIBS)
$(BUILD)/targets: CPPFLAGS += $(if $(filter tests/%,$<),,$(SANDBOXED))
$(BUILD)/targets: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/fuzz/*.c filters/*.c)) $(LIBRARY)
	$(LINK)
