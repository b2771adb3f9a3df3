# make            builds the programs into build/bin
# make demo       runs them on the samples, or on TRACE=file
# make test       builds and runs the tests; tests/*.mk has lint, bench and the others
# make deps       installs the packages that building and the reports need
# make install    and make uninstall, which honour PREFIX and DESTDIR
# make dist       packs the latest commit into a tarball in build/
# make deb        makes a Debian package there
# make formula    and a Homebrew formula for that tarball, or for its copy at URL=address

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/.*TABTRACE_VERSION "\(.*\)"/\1/p' lib/base/version.h)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wundef -Wvla

# libcsv ships no .pc file, so on a Mac the compiler is told where Homebrew puts it.
BREW := $(if $(filter Darwin,$(shell uname)),$(shell brew --prefix 2>/dev/null))
PKG := $(if $(BREW),PKG_CONFIG_PATH="$$PKG_CONFIG_PATH:$(BREW)/opt/libxml2/lib/pkgconfig") \
	$(PKG_CONFIG) --silence-errors
MODULES := libxml-2.0 libprotobuf-c yajl zlib libzstd
INCLUDES := -Ilib -isystem $(BUILD)/generated $(if $(BREW),-isystem $(BREW)/include) \
	$(patsubst -I%,-isystem %,$(shell $(PKG) --cflags $(MODULES) libutf8proc))
DEMANGLER := $(if $(filter Darwin,$(shell uname)),-lc++abi,-liberty)
BASE_LIBS := $(if $(BREW),-L$(BREW)/lib) $(shell $(PKG) --libs $(MODULES)) $(DEMANGLER) -lcsv -lm \
	-pthread
UNICODE_LIBS := $(shell $(PKG) --libs libutf8proc)

# Fused multiply-add would give an Arm machine other last digits than an x86 one.
LANGUAGE := -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -ffp-contract=off -pthread
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(EXTRA_LIBS) $(BASE_LIBS) $(LDLIBS)

GENERATED := $(patsubst lib/%.proto,$(BUILD)/generated/%.pb-c.c,$(wildcard lib/*/*.proto))
LIB_SOURCES := $(wildcard lib/*/*.c lib/*/*/*.c)
LIB_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(LIB_SOURCES)) $(GENERATED:.c=.o)
LIBRARY := $(BUILD)/libtabtrace.a
FILTERS := $(patsubst filters/%.c,$(BUILD)/bin/%,$(wildcard filters/*.c))

# In pipelines/, a file at the top with no suffix is a script. All else is data for share/, but for
# what serves only the build.
PIPELINE_FILES := $(filter-out completions/% packaging/%,\
	$(patsubst pipelines/%,%,$(shell find pipelines -type f)))
SCRIPT_NAMES := $(foreach f,$(PIPELINE_FILES),$(if $(findstring .,$f)$(findstring /,$f),,$f))
SHARED_NAMES := $(filter-out $(SCRIPT_NAMES),$(PIPELINE_FILES))
SCRIPTS := $(SCRIPT_NAMES:%=$(BUILD)/bin/%)
SHARED := $(SHARED_NAMES:%=$(BUILD)/share/tabtrace/%)
MAN_SECTIONS := 1 5 7

.PHONY: all deps install uninstall dist deb formula clean
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-print-directory

all: $(FILTERS) $(SCRIPTS) $(SHARED)

$(BUILD)/bin/tsvview: EXTRA_LIBS = $(UNICODE_LIBS)

$(FILTERS): $(BUILD)/bin/%: $(BUILD)/obj/filters/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

$(LIBRARY): $(LIB_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -MD -MP -c -o $@ $<

$(GENERATED): $(BUILD)/generated/%.pb-c.c: lib/%.proto
	@mkdir -p $(@D)
	protoc --proto_path=lib --c_out=$(BUILD)/generated $<

$(GENERATED:.c=.o): %.o: %.c
	$(CC) $(LANGUAGE) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

# A script finds its data beside itself in pipelines/, and in ../share once it is in a bin/.
$(SCRIPTS): $(BUILD)/bin/%: pipelines/%
	@mkdir -p $(@D)
	sed '/^share=/s|$$|/../share/tabtrace|' $< >$@
	@chmod +x $@

$(SHARED): $(BUILD)/share/tabtrace/%: pipelines/%
	@mkdir -p $(@D)
	@cp -p $< $@

deps:
	@tests/tools/install-packages build demo

# The shell takes the folder from the environment, so it may have any name.
install uninstall: export TARGET = $(DESTDIR)$(PREFIX)

# $(call install_files,MODE,FILES,FOLDER)
install_files = (umask 022 && mkdir -p "$$TARGET/$3") && install -m $1 $2 "$$TARGET/$3"

install: all
	@$(call install_files,755,$(FILTERS) $(SCRIPTS),bin)
	@for name in $(SHARED_NAMES); do \
		$(call install_files,644,pipelines/$$name,share/tabtrace/$$(dirname $$name)) || exit; done
	@for n in $(MAN_SECTIONS); do $(call install_files,644,man/*.$$n,share/man/man$$n) || exit; done
	@printf 'Installed tabtrace $(VERSION) in %s\n' "$$TARGET"

# A file of the user's own in share/tabtrace stays, and so does its folder.
uninstall:
	@for path in $(patsubst $(BUILD)/%,%,$(FILTERS) $(SCRIPTS) $(SHARED)) \
		$(foreach n,$(MAN_SECTIONS),$(patsubst man/%,share/man/man$n/%,$(wildcard man/*.$n))); do \
		rm -f "$$TARGET/$$path" || exit; done
	@find "$$TARGET/share/tabtrace" -depth -type d -exec rmdir {} \; 2>/dev/null || :
	@printf 'Removed tabtrace from %s\n' "$$TARGET"

dist:
	@[ -e .git ] || { echo "make dist packs a commit; run it in a clone" >&2; exit 1; }
	@git diff --quiet HEAD || echo "warning: changes that are not committed are left out" >&2
	@mkdir -p $(BUILD)
	git archive --prefix=tabtrace-$(VERSION)/ -o $(BUILD)/tabtrace-$(VERSION).tar.gz HEAD

deb: all
	@rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb/debian/tabtrace PREFIX=/usr \
		ZSH_COMPLETIONS=share/zsh/vendor-completions >/dev/null
	@tests/tools/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

formula: TARBALL = $(abspath $(BUILD))/tabtrace-$(VERSION).tar.gz
formula: dist
	@sum=$$(shasum -a 256 <"$(TARBALL)") && URL='$(or $(URL),file://$(TARBALL))' SUM=$${sum%% *} \
		awk -F '"' -v OFS='"' '$$2 == "@URL@" { $$2 = ENVIRON["URL"] } \
		$$2 == "@SHA256@" { $$2 = ENVIRON["SUM"] } 1' pipelines/packaging/tabtrace.rb \
		>$(BUILD)/tabtrace.rb
	@echo "Made $(BUILD)/tabtrace.rb"

clean:
	rm -rf $(BUILD)

include pipelines/completions/completions.mk $(wildcard tests/*.mk)
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
