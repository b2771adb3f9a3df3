# make test-slurm   runs the nightly job on a throwaway two-node Slurm cluster; needs root

.PHONY: test-slurm

test-slurm: all
	@tests/tools/install-packages test slurm
	@PATH="$$PATH:/usr/sbin" tests/tools/with-slurm env $(RUN_TEST) tests/command/on_slurm.py
