# make compat               compares the programs' results with those of the release
# make compat ONLY='jank*'  only for the commands that contain this glob
#
# tests/compat/commands lists what is run, and tests/compat/changes.tsv what may differ, and why.
# The release's build and results stay in $(BUILD)/compat.

RELEASE := 41d7475
COMPAT := $(abspath $(BUILD))/compat/$(RELEASE)

.PHONY: compat

compat:
	@tests/tools/install-packages build test
	@$(MAKE) -s $(JOBS) all $(COMPAT)/samples
	@$(PYTHON) -B tests/tools/compat --corpus "$(CORPUS)" $(if $(ONLY),--only '$(ONLY)') \
		tests/compat $(COMPAT) $(BUILD)

$(COMPAT)/release:
	@git cat-file -e $(RELEASE) || { echo "make compat needs a clone with its history" >&2; exit 1; }
	@echo "Building $(RELEASE) in $@"
	@rm -rf $@.part && mkdir -p $@.part
	@git archive $(RELEASE) | tar -xf - -C $@.part
	@$(MAKE) -s -C $@.part BUILD=build CFLAGS=-O1
	@mv $@.part $@

# The release's own generators make these, so that they stay the same while ours change.
$(COMPAT)/samples: tests/compat/make-samples | $(COMPAT)/release
	@rm -rf $@ $@.part $(COMPAT)/results
	@tests/compat/make-samples $(COMPAT)/release $@.part
	@mv $@.part $@
