# make test-install   installs from the tarball, the package and a clone, into scratch folders

.PHONY: test-install

test-install: all
	@tests/tools/install-packages test deb
	@$(RUN_TEST) tests/command/on_install.py
