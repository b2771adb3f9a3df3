# make portability        as near to a Mac and to other Linux systems as Debian can come
# make portability-NAME   one of the ports below
#
# Each port must write the same bytes as the usual build, for the manual's examples and the corpus.
#   gcc, clang   built without a warning; they run the unit tests too
#   aarch64      the same, under qemu-user
#   dash         the scripts and recipes with dash and mawk, in a locale with a decimal comma
#   bash         the same with a Mac's bash in POSIX mode and original awk; it runs their tests too
# Two more get programs from conda-forge, through micromamba, and run the tests that use them.
#   newest       gnuplot 6, libxml2 2.15 and make 4.4, as Homebrew has them
#   oldest       make 4.2 and bash 4.4, the nearest there to a Mac's 3.81 and 3.2
# make portability-macos only compiles, against the headers of macOS that come with zig (ZIG=path).

PORTS := $(abspath $(BUILD))/ports
PORT_NAMES := gcc clang aarch64 dash bash newest oldest
SCRIPT_TESTS := android_capture xct_export xct_record rules nightly demo
SYSROOT := $(PORTS)/sysroot
COMMA_LOCALE := LOCPATH="$(PORTS)/locale" LC_ALL=de_DE.UTF-8
ZIG ?= zig

port_units = $(UNIT_NAMES:%=$(PORTS)/$1/unit/%_test)
# $(call build_port,FOLDER,VARIABLES)
build_port = $(MAKE) -s BUILD=$(PORTS)/$1 CFLAGS="-O3 -Werror" $2 all $(call port_units,$1)
# $(call test_port,NAME,TEST...)
test_port = status=0; for test in $2; do TABTRACE_PORT="$(PORTS)/$1" \
	$(RUN_TEST)-$$(basename $$test .py) $$test || status=1; done; exit $$status

.PHONY: portability portability-macos $(PORT_NAMES:%=portability-%)

portability:
	@tests/tools/install-packages build test portability
	@$(MAKE) -s -k $(JOBS) $(PORT_NAMES:%=portability-%)
	@echo "portability: passed on $(PORT_NAMES)"

portability-gcc portability-clang: portability-%: all
	@+$(call build_port,$*,CC=$*)
	@$(call test_port,$*,$(call port_units,$*) tests/command/on_port.py)

portability-aarch64: all $(SYSROOT)
	@+export PKG_CONFIG_SYSROOT_DIR=$(SYSROOT) \
		PKG_CONFIG_LIBDIR=$(SYSROOT)/usr/lib/aarch64-linux-gnu/pkgconfig; \
		$(call build_port,aarch64-programs,AR=llvm-ar LDFLAGS=-fuse-ld=lld \
		CC="clang --target=aarch64-linux-gnu --sysroot=$(SYSROOT)")
	@tests/tools/make-port $(PORTS)/aarch64-programs $(PORTS)/aarch64 sh awk \
		qemu-aarch64 -L $(SYSROOT)
	@$(call test_port,aarch64,$(call port_units,aarch64) tests/command/on_port.py)

$(SYSROOT):
	@tests/tools/make-sysroot arm64 $@

portability-dash: all $(PORTS)/locale
	@tests/tools/make-port $(BUILD) $(PORTS)/dash dash mawk
	@export $(COMMA_LOCALE); $(call test_port,dash,tests/command/on_port.py)

# Called as sh, bash is in POSIX mode. Apple's is version 3.2, and its echo expands backslashes.
AS_ON_A_MAC := $(COMMA_LOCALE) BASH_COMPAT=32 BASHOPTS=xpg_echo

portability-bash: all $(PORTS)/locale
	@tests/tools/make-port $(BUILD) $(PORTS)/bash bash original-awk
	@export $(AS_ON_A_MAC); $(call test_port,bash,tests/command/on_port.py)
	@$(AS_ON_A_MAC) $(MAKE) -s -k -o all BUILD=$(PORTS)/bash $(SCRIPT_TESTS:%=test-%)

$(PORTS)/conda-newest: PACKAGES := gnuplot=6 libxml2-devel=2.15 make=4.4
$(PORTS)/conda-oldest: PACKAGES := make=4.2 bash=4.4

# Only the programs under test go on PATH, through tools/.
$(PORTS)/conda-newest $(PORTS)/conda-oldest:
	@micromamba create -q -y -p $@ -c conda-forge $(PACKAGES) || \
		{ rm -rf $@; echo "cannot install $(PACKAGES) with micromamba" >&2; exit 1; }
	@mkdir $@/tools
	@for name in gnuplot make bash; do \
		[ ! -x $@/bin/$$name ] || ln -s ../bin/$$name $@/tools || exit; done

# $(call conda_make,NAME): that port's own make, which shares no job server with this one.
conda_make = PATH="$(PORTS)/conda-$1/tools:$$PATH" MAKEFLAGS= make -s -k -j2 BUILD=$(PORTS)/$1 \
	CORPUS="$(CORPUS)" CFLAGS="-O0 -Werror"

portability-newest: $(PORTS)/conda-newest
	@PKG_CONFIG_PATH=$</lib/pkgconfig $(call conda_make,newest) LDFLAGS=-Wl,-rpath,$</lib \
		$(addprefix test-,tsvplot report rules xct2tsv xctoc xct_scanner)

portability-oldest: $(PORTS)/conda-oldest
	@$(call conda_make,oldest) $(addprefix test-,rules report completions)

$(PORTS)/locale:
	@rm -rf $@.part && mkdir -p $@.part
	@localedef -i de_DE -f UTF-8 $@.part/de_DE.UTF-8
	@[ "$$(LOCPATH=$@.part LC_ALL=de_DE.UTF-8 locale decimal_point)" = , ]
	@mv $@.part $@

# The libraries' headers are this machine's, and are found only after those of macOS.
portability-macos: $(GENERATED)
	@mkdir -p $(PORTS)/macos/include
	@for header in csv.h utf8proc.h yajl zlib.h zconf.h zstd.h zstd_errors.h protobuf-c unicode; do \
		ln -sf /usr/include/$$header $(PORTS)/macos/include; done
	@$(MAKE) -s $(JOBS) BUILD=$(PORTS)/macos CC="$(ZIG) cc -target aarch64-macos" \
		CPPFLAGS="-isystem $(PORTS)/macos/include" CFLAGS="-O0 -Werror" \
		$(patsubst %.c,$(PORTS)/macos/obj/%.o,$(LIB_SOURCES) $(wildcard filters/*.c))
	@echo "portability: it compiles for macOS on Arm"
