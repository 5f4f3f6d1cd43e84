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

TESTS += test-history test-devices test-many-nodes
SAMPLER = rank/figures.c rank/node_file.c $(wildcard rank/*.h rank/sampler/*.[ch])

target/history_test target/many_nodes: target/%: rank/test/%.c $(SAMPLER) \
    $(CLIENT) $(CLIENT_HEADERS) $(PROCESS)
	mkdir -p $(@D)
	$(COMPILE) -UNDEBUG -o $@ $(filter %.c,$^) $(LINK) -pthread

test-history: target/history_test
	$<

target/devices_test: rank/test/devices_test.c $(addprefix rank/sampler/,sockets.c gpus.c gpu_driver.c) \
    $(wildcard rank/sampler/*.h) $(CLIENT) $(CLIENT_HEADERS)
	mkdir -p $(@D)
	$(COMPILE) -UNDEBUG -o $@ $(filter %.c,$^) $(LINK)

test-devices: target/devices_test
	rank/test/devices $<

test-many-nodes: target/many_nodes $(LIB)/jbind.jar $(LIB)/java
	rm -rf $<.scratch
	JBIND_PROFILE_DIR=$(CURDIR)/$<.scratch $< 500 4 build 2>&1 | grep 'of 2000 ranks on 500 nodes'
	rmdir $<.scratch/*
