# make test-viewers   gives what stacksum --format writes to Go's pprof and speedscope's schema

.PHONY: test-viewers

test-viewers: all
	@tests/tools/install-packages test viewers
	@npm install --silent --ignore-scripts --prefix $(BUILD)/viewers speedscope@1.25.0
	@$(RUN_TEST) tests/command/on_viewers.py
