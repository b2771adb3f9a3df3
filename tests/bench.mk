# make bench                       each pipeline's time and memory beside its target
# make bench TENFOLD=1             also on ten times the input, which takes 4 GB and a while to make
# make bench TRACE_PROCESSOR=path  against that program; without one, against gzip -1

BENCH := $(BUILD)/bench
BENCH_ROUNDS ?= 9
TRACE_PROCESSOR ?= $(wildcard $(CORPUS)/../tools/trace-processor)
BENCH_INPUTS := big.pftrace big.pftrace.gz big.pftrace.zst big.zip big.systrace packets.pftrace \
	slices.pftrace launches.pftrace gpu/value.xml gpu/info.tsv profile.xml ios.time-profile.xml \
	rails-100000.pftrace rails-1000000.pftrace 400000.json 1000000.art 200000.simpleperf
TENFOLD_INPUTS := big10.pftrace gpu10/value.xml late-0.03.pftrace late-0.3.pftrace \
	stacks-10000.xml stacks-100000.xml 5400000.json \
	$(foreach sort,threads names counters,$(sort)-20000.pftrace $(sort)-200000.pftrace)
GENERATE = $(PYTHON) -B tests/tools

.PHONY: bench

bench:
	@tests/tools/install-packages build bench
	@echo "Making the synthetic inputs in $(BENCH)"
	@mkdir -p $(BENCH)
	@$(MAKE) -s $(JOBS) all $(addprefix $(BENCH)/,$(BENCH_INPUTS) $(if $(TENFOLD),$(TENFOLD_INPUTS)))
	@PATH="$(abspath $(BUILD))/bin:$$PATH" $(PYTHON) tests/tools/bench --rounds $(BENCH_ROUNDS) \
		$(if $(TENFOLD),--tenfold) $(if $(TRACE_PROCESSOR),--trace-processor "$(TRACE_PROCESSOR)") \
		$(BENCH)

$(BENCH)/big.pftrace:
	$(GENERATE)/make-jank-trace $(basename $@) --noise 20 --seconds 17 2>/dev/null
$(BENCH)/big10.pftrace:
	$(GENERATE)/make-jank-trace $(basename $@) --noise 20 --seconds 170 2>/dev/null
$(BENCH)/launches.pftrace:
	$(GENERATE)/make-jank-trace $(basename $@) --noise 20 --seconds 17 --launches 8 \
		--launch-fault 50 2>/dev/null
$(BENCH)/packets.pftrace:
	$(GENERATE)/make-jank-trace $(basename $@) --noise 20 --seconds 17 --compress 2>/dev/null
$(BENCH)/slices.pftrace:
	$(GENERATE)/make-jank-trace $(basename $@) --noise 4 --seconds 17 --tiny-slices 600 2>/dev/null
$(BENCH)/big.zip: $(BENCH)/big.pftrace
	cd $(@D) && $(PYTHON) -m zipfile -c $(@F) $(<F)
$(BENCH)/big.systrace: $(BENCH)/big.pftrace | $(BUILD)/bin/pftrace2tsv
	$(BUILD)/bin/pftrace2tsv -k sched,slice $< | $(GENERATE)/make-systrace >$@
$(BENCH)/late-%.pftrace:
	$(GENERATE)/make-jank-trace $(basename $@) --seconds 60 --jank-rate $* 2>/dev/null
$(BENCH)/rails-%.pftrace:
	$(GENERATE)/make-rail-trace $* >$@
$(BENCH)/%.pftrace:
	$(GENERATE)/make-wide-trace $(subst -, ,$*) >$@
$(BENCH)/%.json:
	$(GENERATE)/make-profile json $* >$@
$(BENCH)/%.art:
	$(GENERATE)/make-profile art $* >$@
$(BENCH)/%.simpleperf:
	$(GENERATE)/make-profile simpleperf $* >$@
$(BENCH)/%.gz: $(BENCH)/%
	gzip <$< >$@
$(BENCH)/%.zst: $(BENCH)/%
	zstd -q <$< >$@
$(BENCH)/gpu/value.xml:
	$(GENERATE)/make-gpu-export $(@D) 50000 >/dev/null
$(BENCH)/gpu10/value.xml:
	$(GENERATE)/make-gpu-export $(@D) 500000 >/dev/null
$(BENCH)/gpu/info.tsv: $(BENCH)/gpu/value.xml $(BUILD)/bin/xct2tsv
	$(BUILD)/bin/xct2tsv $(@D)/info.xml >$@
$(BENCH)/profile.xml:
	$(GENERATE)/make-time-profile 1000000 >$@
$(BENCH)/ios.time-profile.xml:
	$(GENERATE)/make-ios-run $(BENCH)/ios --hangs 1000 >/dev/null
$(BENCH)/stacks-%.xml:
	$(GENERATE)/make-time-profile 200000 --stacks $* >$@
