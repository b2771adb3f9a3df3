# Pattern rules from traces to summaries, CSV and plots, to include in your own makefile.
# See tabtrace-rules(7).
#
#     include /usr/local/share/tabtrace/rules.mk
#     all: scroll.rails.csv scroll.times.svg game.heavy.tsv

# The filters are in ../../bin of an installed recipe, and in build/bin of the source tree.
tabtrace_share := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
tabtrace_path = PATH=$(call tabtrace_quote,$(tabtrace_share)/../../bin:$(tabtrace_share)/../build/bin):$$PATH
tabtrace_quote = '$(subst ','\'',$1)'
tabtrace_process = $(if $(PROCESS),-p $(call tabtrace_quote,$(PROCESS)))
tabtrace_space := $(subst x,,x x)
tabtrace_escape = $(subst $(tabtrace_space),\ ,$1)

# Before 4.3, make splits a prerequisite at the spaces in its stem. A second expansion escapes them.
tabtrace_stem := %
ifneq ($(filter 3.% 4.0 4.1 4.2 4.2.%,$(MAKE_VERSION)),)
.SECONDEXPANSION:
tabtrace_stem := $$(call tabtrace_escape,%)
endif

# Inside a Slurm allocation, srun would start a pipeline once for each of its tasks.
tabtrace_run = SLURM_NTASKS=1 SLURM_NPROCS=1 SLURM_NNODES=1 SLURM_JOB_NUM_NODES=1 $(RUN)

# Runs a pipeline on the first prerequisite. The target gets its name only once it is whole.
define tabtrace_make
@printf '%s\n' $(call tabtrace_quote,$@: $(strip $1))
@$(tabtrace_path); target=$(call tabtrace_quote,$@); \
	trap 'rm -f -- "$$target.part"' EXIT; trap 'exit 1' HUP INT TERM; \
	$(if $(RUN),$(tabtrace_run) sh -c $(call tabtrace_quote,$1),($1)) <$(call tabtrace_quote,$<) \
	>"$$target.part" && mv -f -- "$$target.part" "$$target"
endef

# $(call tabtrace_rule,TABLE,SUFFIX,PIPELINE)
define tabtrace_rule
%.$1.tsv: $$(tabtrace_stem).$2
	$$(call tabtrace_make,$3)
endef

tabtrace_traces := pftrace perfetto-trace pftrace.gz pftrace.zst systrace

# $(call tabtrace_joined,SCHEMAS) gives stdin, and those of the run's exports that are there.
tabtrace_joined = - $(foreach schema,$1,$(if \
	$(wildcard $(call tabtrace_escape,$*).$(schema).xml),$(call tabtrace_quote,$*.$(schema).xml)))

# $(call tabtrace_summary,TABLE,FILTER,SCHEMAS,JOINED), for each table that tracesum lists.
# A summary that was made on the way to a plot is worth keeping.
tabtrace_summary = $(eval .PRECIOUS: %.$1.tsv) $(if $(filter worst slice,$1),,\
	$(foreach suffix,$(tabtrace_traces),$(eval $(call tabtrace_rule,$1,$(suffix),$(tabtrace_reader)$2))) \
	$(foreach schema,$(filter-out gpu-counter-value,$3),\
	$(eval $(call tabtrace_rule,$1,$(schema).xml,xct2tsv | $2$(if $(filter toc,$4), \
	$$(call tabtrace_joined,$(filter-out $(schema),$4)))))))
tabtrace_reader = $(if $(filter gpuagg,$2),pftrace2tsv -k gpu | )
tabtrace_list = NR > 1 { printf "$$(call tabtrace_summary,%s,%s,%s,%s)", $$1, \
	$$2 ($$3 ? " $$$$(tabtrace_process)" : ""), $$4, $$8 }
$(eval $(shell $(tabtrace_path) tracesum --list | awk -F '\t' '$(tabtrace_list)'))

# The frame that overran most, but for those that only followed a late one.
tabtrace_worst = frame=$$(LC_ALL=C awk -F '\t' 'NR > 1 && $$16 !~ /knock-on|stuffing/ && \
	(!worst || $$8 > most) { worst = $$1 " -p " $$3; most = $$8 } END { print worst }' \
	<$(call tabtrace_quote,$*.jank.tsv)); \
	jankblame -x $${frame:?the trace has no late frame}
$(foreach suffix,$(tabtrace_traces),\
	$(eval $(call tabtrace_rule,worst,$(suffix) $$(tabtrace_stem).jank.tsv,$$(tabtrace_worst))))

# Where the time of the slice SLICE went, and who used the CPU's energy meanwhile.
tabtrace_slice = -s $(call tabtrace_quote,$(or $(SLICE),$(error name the slice, as in SLICE=layout)))
$(foreach suffix,$(tabtrace_traces),\
	$(eval $(call tabtrace_rule,slice,$(suffix),sliceblame $$(tabtrace_process) $$(tabtrace_slice))) \
	$(eval $(call tabtrace_rule,slicepower,$(suffix),railblame $$(tabtrace_slice))))

%.gpu.tsv: $(tabtrace_stem).gpu-counter-value.xml $(tabtrace_stem).gpu-counter-info.tsv
	$(call tabtrace_make,xct2tsv | gpuagg -n $(call tabtrace_quote,$*.gpu-counter-info.tsv))

%.tsv: $(tabtrace_stem).xml
	$(call tabtrace_make,xct2tsv)

%.csv: $(tabtrace_stem).tsv
	$(call tabtrace_make,tsv2csv)

%.svg: $(tabtrace_stem).tsv
	$(call tabtrace_make,tsvplot $(PLOTFLAGS))
