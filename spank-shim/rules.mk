# The plugin only loads into the Slurm release whose headers it was built with.
SLURM_CFLAGS ?=
HAVE_SLURM := $(shell $(CC) $(SLURM_CFLAGS) -E -include slurm/spank.h - </dev/null >/dev/null 2>&1 && echo yes)
SPANK_SOURCES = $(wildcard spank-shim/*.c)

ifdef HAVE_SLURM
STAGED += $(LIB)/jbind_spank.so
TIDY_FLAGS += $(SLURM_CFLAGS)
else
C_WITHOUT_HEADERS += $(SPANK_SOURCES)
endif

.PHONY: spank
spank: $(LIB)/jbind_spank.so

$(LIB)/jbind_spank.so: $(SPANK_SOURCES) $(wildcard spank-shim/*.h) $(CLIENT) $(CLIENT_HEADERS)
	mkdir -p $(@D)
	$(COMPILE) $(SLURM_CFLAGS) -shared -o $@ $(filter %.c,$^) $(LINK) -pthread
