# pkg-config finds Flux, and also looks beside the flux on PATH.
FLUX_PREFIX := $(patsubst %/bin/flux,%,$(realpath $(shell command -v flux)))
BESIDE_FLUX = $(if $(FLUX_PREFIX),:$(FLUX_PREFIX)/lib/pkgconfig:$(FLUX_PREFIX)/lib64/pkgconfig)
FLUX_PKG_CONFIG = PKG_CONFIG_PATH="$$PKG_CONFIG_PATH$(BESIDE_FLUX)" pkg-config
HAVE_FLUX := $(shell $(FLUX_PKG_CONFIG) --exists flux-core 2>/dev/null && echo yes)
SHELL_PLUGIN_SOURCES = $(wildcard shell-plugin/*.c)

LINTS += lint-shell-plugin

ifdef HAVE_FLUX
FLUX_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(FLUX_PKG_CONFIG) --cflags flux-core))
STAGED += $(LIB)/jbind_flux.so build/share/jbind/flux/jbind.lua
TIDY_FLAGS += $(FLUX_CFLAGS)
else
C_WITHOUT_HEADERS += $(SHELL_PLUGIN_SOURCES)
endif

# Flux's functions come from the shell that loads it.
$(LIB)/jbind_flux.so: $(SHELL_PLUGIN_SOURCES) $(wildcard shell-plugin/*.h) $(CLIENT) $(CLIENT_HEADERS)
	mkdir -p $(@D)
	$(COMPILE) $(FLUX_CFLAGS) -shared -o $@ $(filter %.c,$^) $(LINK) -pthread

build/share/jbind/flux/jbind.lua: shell-plugin/jbind.lua
	install -D -m 644 $< $@

lint-shell-plugin:
	luacheck --quiet --std min --max-line-length 100 --read-globals plugin shell -- shell-plugin
