# Builds and installs libirfold, shared and static, with its header and its pkg-config file.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
PROFILE ?= release
CARGO ?= cargo
CARGO_TARGET_DIR ?= ../../target

target := $(abspath $(CARGO_TARGET_DIR))
out := $(target)/$(PROFILE:dev=debug)
version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
sources := $(shell find .. -name '*.rs' -o -name '*.rules') $(wildcard ../../Cargo.* ../*/Cargo.toml)

ifeq ($(shell uname),Darwin)
extension := dylib
soname := libirfold.0.dylib
name_flag := -install_name,@rpath/$(soname)
archive := $(out)/libirfold_c.a
else
extension := so
soname := libirfold.so.0
name_flag := -soname,$(soname)
archive := $(out)/libirfold_sealed.a
endif

.PHONY: all install
all: $(archive)

# The command aborts on a panic. A library must unwind, to turn the panic into an error.
$(out)/libirfold_c.a: $(sources) Makefile
	$(CARGO) rustc --locked --lib --crate-type cdylib,staticlib --target-dir '$(target)' \
		--profile $(PROFILE) --config 'profile.release.panic="unwind"' \
		-- -C link-arg=-Wl,$(name_flag) --print 'native-static-libs=$(out)/libirfold_c.libs'
	touch '$@'

# Rust's archive has its own `sqrt`, `fmod` and the like, which a program would get in place of libm's.
# This one shows only the functions of the header.
$(out)/libirfold_sealed.a: $(out)/libirfold_c.a
	$(LD) -r $$(grep -o 'irfold_[a-z_]*(' include/irfold.h | sed 's/^/-u /; s/(//') '$<' -o '$(@:.a=.o)'
	objcopy --wildcard --keep-global-symbol 'irfold_*' -R .llvmbc -R .llvmcmd -R .group '$(@:.a=.o)'
	$(AR) rcs '$@' '$(@:.a=.o)'

install: all
	install -d '$(DESTDIR)$(PREFIX)/include' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 644 include/irfold.h '$(DESTDIR)$(PREFIX)/include'
	install -m 644 '$(archive)' '$(DESTDIR)$(LIBDIR)/libirfold.a'
	install -m 755 '$(out)/libirfold_c.$(extension)' '$(DESTDIR)$(LIBDIR)/$(soname)'
	ln -sf $(soname) '$(DESTDIR)$(LIBDIR)/libirfold.$(extension)'
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(version)|' \
		-e "s|@SYSTEM_LIBS@|$$(cat '$(out)/libirfold_c.libs')|" \
		irfold.pc.in > '$(DESTDIR)$(LIBDIR)/pkgconfig/irfold.pc'
