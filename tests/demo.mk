# make demo              runs the filters on the synthetic samples, and builds a report of them
# make demo TRACE=file   does the same for your own trace or export

.PHONY: demo

demo: export TRACE := $(value TRACE)
demo:
	@tests/tools/install-packages build demo
	@echo "Building into $(BUILD)/bin"
	@$(MAKE) -s $(JOBS) all
	@tests/tools/demo "$(BUILD)" "$$TRACE"
