STAGED += $(LIB)/jbind_preload.so

# It is loaded into every process of a profiled rank, so it needs no library but libc.
$(LIB)/jbind_preload.so: $(wildcard preload/*.[ch]) preload/calls.inc
	mkdir -p $(@D)
	$(COMPILE) -ftls-model=initial-exec -shared -o $@ $(filter %.c,$^) $(LINK)

TESTS += test-clock

target/clock_test: preload/test/clock_test.c preload/quick_clock.c $(wildcard preload/*.h)
	mkdir -p $(@D)
	$(COMPILE) -UNDEBUG -o $@ $(filter %.c,$^) $(LINK)

test-clock: target/clock_test
	$<
