include rank/preload/rules.mk

STAGED += build/libexec/jbind/jbind-profiled

build/libexec/jbind/jbind-profiled: $(wildcard rank/*.[ch] rank/sampler/*.[ch]) $(CLIENT) $(CLIENT_HEADERS) $(PROCESS)
	mkdir -p $(@D)
	$(COMPILE) -o $@ $(filter %.c,$^) $(LINK) -pthread

TESTS += test-clock

target/clock_test: rank/test/clock_test.c rank/quick_clock.c $(wildcard rank/*.h)
	mkdir -p $(@D)
	$(COMPILE) -UNDEBUG -o $@ $(filter %.c,$^) $(LINK)

test-clock: target/clock_test
	$<

TESTS += test-history test-many-nodes
HISTORY = rank/figures.c rank/sampler/history.c rank/sampler/glances.c $(wildcard rank/*.h rank/sampler/*.h)

target/history_test target/many_nodes: target/%: rank/test/%.c rank/node_file.c $(HISTORY) $(CLIENT) \
    $(CLIENT_HEADERS)
	mkdir -p $(@D)
	$(COMPILE) -UNDEBUG -o $@ $(filter %.c,$^) $(LINK)

test-history: target/history_test
	$<

test-many-nodes: target/many_nodes $(LIB)/jbind.jar $(LIB)/java
	rm -rf $<.scratch
	JBIND_PROFILE_DIR=$(CURDIR)/$<.scratch $< 500 4 build 2>&1 | grep 'of 2000 ranks on 500 nodes'
	rmdir $<.scratch/*
