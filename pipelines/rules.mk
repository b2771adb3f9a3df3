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

# Runs a pipeline on the first prerequisite. The target gets its name only once it is whole.
define tabtrace_make
@printf '%s\n' $(call tabtrace_quote,$@: $(strip $1))
@$(tabtrace_path); target=$(call tabtrace_quote,$@); \
	trap 'rm -f -- "$$target.part"' EXIT; trap 'exit 1' HUP INT TERM; \
	$(if $(RUN),$(RUN) sh -c $(call tabtrace_quote,$1),($1)) <$(call tabtrace_quote,$<) \
	>"$$target.part" && mv -f -- "$$target.part" "$$target"
endef

# $(call tabtrace_rule,TABLE,SUFFIX,PIPELINE)
define tabtrace_rule
%.$1.tsv: %.$2
	$$(call tabtrace_make,$3)
endef

tabtrace_traces := pftrace perfetto-trace pftrace.gz pftrace.zst systrace

# $(call tabtrace_perfetto,TABLE,KINDS,FILTER), where no kinds stand for all.
tabtrace_perfetto = $(foreach suffix,$(tabtrace_traces),\
	$(eval $(call tabtrace_rule,$1,$(suffix),pftrace2tsv $(if $2,-k $$(tabtrace_$2)) | $3)))
tabtrace_stacks = $(call tabtrace_perfetto,$1,samples,c++filt -n | $2) \
	$(foreach schema,time-profile cpu-profile,\
	$(eval $(call tabtrace_rule,$1,$(schema).xml,xct2tsv | $2)))

tabtrace_rails := meta,loss,rail
tabtrace_battery := meta,loss,battery
tabtrace_counters := meta,loss,counter
tabtrace_gpu := meta,loss,gpu
tabtrace_samples := meta,loss,sample

$(call tabtrace_perfetto,rails,rails,railsum)
$(call tabtrace_perfetto,subsystems,rails,railsum -g subsystem)
$(call tabtrace_perfetto,total,rails,railsum -g total)
$(call tabtrace_perfetto,power,rails,railsum -g subsystem --every 250ms)
$(call tabtrace_perfetto,battery,battery,railsum -g battery)
$(call tabtrace_perfetto,blame,,railblame)
$(call tabtrace_perfetto,freq,counters,freqsum)
$(call tabtrace_perfetto,start,,startsum $$(tabtrace_process))
$(call tabtrace_perfetto,frames,,janksum $$(tabtrace_process))
$(call tabtrace_perfetto,times,,janksum -f $$(tabtrace_process))
$(call tabtrace_perfetto,jank,,jankblame $$(tabtrace_process))
$(call tabtrace_perfetto,causes,,jankblame -g cause $$(tabtrace_process))
$(call tabtrace_perfetto,gpu,gpu,gpuagg)
$(call tabtrace_stacks,heavy,stacksum $$(tabtrace_process))
$(call tabtrace_stacks,folded,stacksum -v folded $$(tabtrace_process))
$(call tabtrace_stacks,chart,stacksum -v chart $$(tabtrace_process))
$(eval $(call tabtrace_rule,gpu,metal-gpu-counter-intervals.xml,xct2tsv | gpuagg))

# The frame that overran most, but for those that only followed a late one.
tabtrace_worst = frame=$$(LC_ALL=C awk -F '\t' 'NR > 1 && $$16 !~ /knock-on|stuffing/ && \
	(!worst || $$8 > most) { worst = $$1 " -p " $$3; most = $$8 } END { print worst }' \
	<$(call tabtrace_quote,$*.jank.tsv)); \
	pftrace2tsv | jankblame -x $${frame:?the trace has no late frame}
$(foreach suffix,$(tabtrace_traces),\
	$(eval $(call tabtrace_rule,worst,$(suffix) %.jank.tsv,$$(tabtrace_worst))))

%.gpu.tsv: %.gpu-counter-value.xml %.gpu-counter-info.tsv
	$(call tabtrace_make,xct2tsv | gpuagg -n $(call tabtrace_quote,$(word 2,$^)))

%.tsv: %.xml
	$(call tabtrace_make,xct2tsv)

%.csv: %.tsv
	$(call tabtrace_make,tsv2csv)

%.svg: %.tsv
	$(call tabtrace_make,tsvplot $(PLOTFLAGS))

# A summary that was made on the way to a plot is worth keeping.
.PRECIOUS: $(foreach table,rails subsystems total power battery blame freq start frames times jank \
	causes worst gpu heavy folded chart,%.$(table).tsv)
