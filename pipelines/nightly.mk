# The nightly job: summarises new traces, compares a build with a baseline, writes its reports into
# OUT, and then fails if something is worse. See tabtrace-nightly(7).
#
#     make -j8 -f nightly.mk TRACES=DIR OUT=DIR [PROCESS=NAME] [BUILD=NAME] [BASELINE=NAME]
#         [BUDGETS=FILE] [MIN_DELTA=PCT] [ALPHA=P] [HEADLINES=TABLE:MEASURE:NAME,...]
#         [SLICES=NAME,...] [STRICT=1] [RUN=srun] [TRACE_URL=URL]

ifeq ($(and $(TRACES),$(OUT)),)
$(error give TRACES, a folder with a folder of traces for each build, and OUT, one for the results)
endif

self := $(lastword $(MAKEFILE_LIST))
share := $(abspath $(dir $(self)))

# The shell takes the values from the environment, so they need no quoting.
export TRACES OUT PROCESS BUILD SLICES BASELINE BUDGETS MIN_DELTA ALPHA HEADLINES RUN TRACE_URL
export PATH := $(share)/../../bin:$(share)/../build/bin:$(PATH)
MAKEFLAGS += --no-print-directory

# CI servers have a BUILD of their own in the environment.
build := $(if $(filter command,$(origin BUILD)),$(if $(BUILD),--build "$$BUILD"))

nightsum = nightsum $(if $(PROCESS),--process "$$PROCESS") $(if $(BASELINE),--baseline "$$BASELINE") \
	$(if $(BUDGETS),--budgets "$$BUDGETS") $(if $(MIN_DELTA),--min-delta "$$MIN_DELTA") \
	$(if $(ALPHA),--alpha "$$ALPHA") $(if $(HEADLINES),--headlines "$$HEADLINES") \
	$(if $(TRACE_URL),--trace-url "$$TRACE_URL") \
	$(build) $(if $(SLICES),--slices "$$SLICES") $(if $(filter-out 0,$(STRICT)),--strict) \
	--traces "$$TRACES" --out "$$OUT"

# $(call replace,FILE,COMMAND): the file in OUT is the old one or the new one, never a part.
replace = (part=$$OUT/.$1.$$$$; trap 'rm -f -- "$$part"' EXIT; trap 'exit 1' HUP INT TERM; \
	$2 >"$$part" && mv -f -- "$$part" "$$OUT/$1")
table = $(call replace,$1.tsv,$(nightsum) $1) && $(call replace,$1.csv,tsv2csv --bom <"$$OUT/$1.tsv")

steps := verdict results summaries page history compare explain check
.PHONY: $(steps)

ifndef has_lock

# This make runs again under a lock, since two jobs in one OUT would mix their files.
$(steps):
	@mkdir -p -- "$$OUT" && $(nightsum) lock -- $(MAKE) -f '$(self)' has_lock=1 $@

else

verdict: results
	@$(nightsum) verdict

results: summaries
	@[ "$$($(nightsum) state)" = "$$(cat -- "$$OUT/.state" 2>/dev/null)" ] || $(MAKE) -f '$(self)' page

# Inside a Slurm allocation, srun would start a run once for each of its tasks.
one_task := SLURM_NTASKS=1 SLURM_NPROCS=1 SLURM_NNODES=1 SLURM_JOB_NUM_NODES=1

summaries:
	@plan=$$($(nightsum) plan) && printf '%s\n' "$$plan" | $(one_task) $(MAKE) -f -

page: compare explain check
	@$(call replace,summary.md,$(nightsum) markdown)
	@$(call replace,junit.xml,$(nightsum) junit)
	@$(call replace,index.html,$(nightsum) --style '$(share)/report.css' page)
	@$(call replace,.state,$(nightsum) state)

history:
	@$(call table,history)

compare explain: history
	@$(call table,$@)

# A mistake in the budgets goes on the page, and fails the verdict.
check: history
	@{ $(call table,check); } 2>"$$OUT/.check-error" || rm -f -- "$$OUT/check.tsv" "$$OUT/check.csv"

endif
