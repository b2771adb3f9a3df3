# make portability        as near to a Mac and to other Linux systems as Debian can come
# make portability-NAME   one of the ports below
#
# Each port must write the same bytes as the usual build, for the manual's examples and the corpus.
#   gcc, clang   built without a warning; they run the unit tests too
#   aarch64      the same, under qemu-user
#   dash         the scripts and recipes with dash and mawk, in a locale with a decimal comma
#   bash         the same with a Mac's bash in POSIX mode and original awk; it runs their tests too
# make portability-macos only compiles, against the headers of macOS that come with zig (ZIG=path).

PORTS := $(abspath $(BUILD))/ports
PORT_NAMES := gcc clang aarch64 dash bash
SCRIPT_TESTS := android_capture xct_export rules nightly demo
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
	@echo "portability: the same bytes from $(PORT_NAMES)"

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

$(PORTS)/locale:
	@rm -rf $@.part && mkdir -p $@.part
	@localedef -i de_DE -f UTF-8 $@.part/de_DE.UTF-8
	@[ "$$(LOCPATH=$@.part LC_ALL=de_DE.UTF-8 locale decimal_point)" = , ]
	@mv $@.part $@

# The libraries' headers are this machine's, and are found only after those of macOS.
portability-macos: $(GENERATED)
	@mkdir -p $(PORTS)/macos/include
	@for header in csv.h utf8proc.h zlib.h zconf.h zstd.h zstd_errors.h protobuf-c unicode; do \
		ln -sf /usr/include/$$header $(PORTS)/macos/include; done
	@$(MAKE) -s $(JOBS) BUILD=$(PORTS)/macos CC="$(ZIG) cc -target aarch64-macos" \
		CPPFLAGS="-isystem $(PORTS)/macos/include" CFLAGS="-O0 -Werror" \
		$(patsubst %.c,$(PORTS)/macos/obj/%.o,$(LIB_SOURCES) $(wildcard filters/*.c))
	@echo "portability: it compiles for macOS on Arm"
