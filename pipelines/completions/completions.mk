# The completions for bash and zsh, made from what each program prints for --help.

# Under PREFIX.
BASH_COMPLETIONS ?= share/bash-completion/completions
ZSH_COMPLETIONS ?= share/zsh/site-functions

COMPLETIONS := $(BUILD)/completions
COMPLETED := $(notdir $(FILTERS) $(SCRIPTS))
from_help = LC_ALL=C awk -f pipelines/completions/$1.awk -f pipelines/completions/help.awk $<

.PHONY: install-completions uninstall-completions

all: $(COMPLETIONS)/tabtrace $(COMPLETIONS)/_tabtrace
install: install-completions
uninstall: uninstall-completions

$(COMPLETIONS)/help: $(FILTERS) $(SCRIPTS) | $(SHARED)
	@mkdir -p $(@D)
	@if $< --version >/dev/null 2>&1; then programs='$^'; else programs='$(SCRIPTS)'; \
		echo "warning: the filters do not run on this machine, so they get no completions" >&2; fi; \
		for program in $$programs; do $$program --help || exit; done >$@

$(COMPLETIONS)/tabtrace: $(COMPLETIONS)/help $(wildcard pipelines/completions/*)
	@{ cat pipelines/completions/complete.bash && $(call from_help,bash); } >$@

$(COMPLETIONS)/_tabtrace: $(COMPLETIONS)/help $(wildcard pipelines/completions/*)
	@$(call from_help,zsh) >$@

# bash-completion loads the file that has the program's name.
install-completions: all
	@$(call install_files,644,$(COMPLETIONS)/tabtrace,$(BASH_COMPLETIONS))
	@for name in $(COMPLETED); do ln -sf tabtrace "$$TARGET/$(BASH_COMPLETIONS)/$$name" || exit; done
	@$(call install_files,644,$(COMPLETIONS)/_tabtrace,$(ZSH_COMPLETIONS))

uninstall-completions:
	@for name in tabtrace $(COMPLETED); do rm -f "$$TARGET/$(BASH_COMPLETIONS)/$$name" || exit; done
	@rm -f "$$TARGET/$(ZSH_COMPLETIONS)/_tabtrace"

install-completions uninstall-completions: export TARGET = $(DESTDIR)$(PREFIX)
