# The nightly job: summarises new traces, compares the newest build with a baseline, writes
# OUT/index.html, and then fails if something is worse. See tabtrace-nightly(7).
#
#     make -j8 -f nightly.mk TRACES=DIR OUT=DIR [PROCESS=NAME] [BASELINE=NAME] [BUDGETS=FILE]
#         [MIN_DELTA=PCT] [ALPHA=P] [HEADLINES=TABLE:MEASURE:NAME,...] [RUN=srun]
#         [TRACE_URL=URL]

ifeq ($(and $(TRACES),$(OUT)),)
$(error give TRACES, a folder with a folder of traces for each build, and OUT, one for the results)
endif

self := $(lastword $(MAKEFILE_LIST))
share := $(abspath $(dir $(self)))

# The shell takes the values from the environment, so they need no quoting.
export TRACES OUT PROCESS BASELINE BUDGETS MIN_DELTA ALPHA HEADLINES RUN
export TRACE_URL
export PATH := $(share)/../../bin:$(share)/../build/bin:$(PATH)
MAKEFLAGS += --no-print-directory

nightsum = nightsum $(if $(PROCESS),--process "$$PROCESS") $(if $(BASELINE),--baseline "$$BASELINE") \
	$(if $(BUDGETS),--budgets "$$BUDGETS") $(if $(MIN_DELTA),--min-delta "$$MIN_DELTA") \
	$(if $(ALPHA),--alpha "$$ALPHA") $(if $(HEADLINES),--headlines "$$HEADLINES") \
	$(if $(TRACE_URL),--trace-url "$$TRACE_URL") \
	--traces "$$TRACES" --out "$$OUT"

# $(call replace,FILE,COMMAND): the file in OUT is the old one or the new one, never a part.
replace = (part=$$OUT/.$1.$$$$; trap 'rm -f -- "$$part"' EXIT; trap 'exit 1' HUP INT TERM; \
	$2 >"$$part" && mv -f -- "$$part" "$$OUT/$1")
table = $(call replace,$1.tsv,$(nightsum) $1) && $(call replace,$1.csv,tsv2csv --bom <"$$OUT/$1.tsv")

.PHONY: verdict results summaries page history compare check

verdict: results
	@$(nightsum) verdict

results: summaries
	@[ "$$($(nightsum) state)" = "$$(cat -- "$$OUT/.state" 2>/dev/null)" ] || $(MAKE) -f '$(self)' page

# Inside a Slurm allocation, srun would start a run once for each of its tasks.
one_task := SLURM_NTASKS=1 SLURM_NPROCS=1 SLURM_NNODES=1 SLURM_JOB_NUM_NODES=1

summaries:
	@plan=$$($(nightsum) plan) && printf '%s\n' "$$plan" | $(one_task) $(MAKE) -f -

page: compare check
	@$(call replace,index.html,$(nightsum) --style '$(share)/report.css' page)
	@$(call replace,.state,$(nightsum) state)

history:
	@mkdir -p -- "$$OUT"
	@$(call table,history)

compare: history
	@$(call table,compare)

# A mistake in the budgets goes on the page, and fails the verdict.
check: history
	@{ $(call table,check); } 2>"$$OUT/.check-error" || rm -f -- "$$OUT/check.tsv" "$$OUT/check.csv"
