# This is not among the TESTS, since it fetches a second system and emulates it slowly.
ARM64_GUEST = target/arm64-guest
ARM64_ROOT = $(CURDIR)/$(ARM64_GUEST)/root
ARM64_COMPILED = $(filter-out $(SLURM_FILES) $(FLUX_FILES),$(COMPILED))
ARM64_PORTABLE = $(patsubst %,$(LIB)/%.jar,jbind jna picocli snakeyaml gson) \
    $(addprefix build/libexec/jbind/,prolog epilog close-counters)
ARM64_LOOPS = target/loops/count target/loops/loop

.PHONY: test-arm64-guest
test-arm64-guest:
	tools/setup build arm64-guest
	$(MAKE) $(ARM64_PORTABLE)
	rm -rf $(ARM64_ROOT) && mkdir -p $(ARM64_GUEST)
	ln -sfr -t $(ARM64_GUEST) Makefile $(dir $(wildcard */rules.mk))
	$(MAKE) -C $(ARM64_GUEST) CC='$(ARM64_CC)' $(ARM64_COMPILED) $(ARM64_LOOPS)
	packaging/install $(ARM64_ROOT) /usr/local $(ARM64_PORTABLE)
	cd $(ARM64_GUEST) && $(CURDIR)/packaging/install $(ARM64_ROOT) /usr/local $(ARM64_COMPILED)
	unzip -qj $(LIB)/jna.jar com/sun/jna/linux-aarch64/libjnidispatch.so -d $(ARM64_ROOT)/usr/local/lib/jbind
	install -t $(ARM64_ROOT)/usr/local/lib $(ARM64_GUEST)/$(REDIRECT)/libsmall_mpi.so
	install -t $(ARM64_ROOT)/usr/local/bin container/arm64/checks $(ARM64_LOOPS:%=$(ARM64_GUEST)/%)
	install -t $(ARM64_ROOT) container/arm64/init
	container/arm64/boot $(ARM64_ROOT) $(ARM64_GUEST)/console.log

target/loops/count: container/arm64/count.c container/arm64/loop.h
	mkdir -p $(@D)
	$(COMPILE) -o $@ $<

target/loops/loop: container/arm64/loop.c container/arm64/loop.h target/redirect/libsmall_mpi.so
	mkdir -p $(@D)
	$(COMPILE) -o $@ $< -L$(REDIRECT) -lsmall_mpi
