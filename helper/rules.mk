LIB = build/lib/jbind
JAVA ?= $(shell command -v java)
JNA_ARCH := $(subst _,-,$(shell uname -m))
CLIENT = $(wildcard helper/client/*.c)
CLIENT_HEADERS = $(wildcard helper/client/*.h) helper/src/main/resources/jbind/launchers.inc

STAGED += build/bin/jbind build/bin/jbind-exec $(LIB)/java $(LIB)/libjnidispatch.so
STAGED += $(patsubst %,$(LIB)/%.jar,jbind jna picocli snakeyaml gson)
STAGED += build/libexec/jbind/make-archive
TESTS += test-helper

$(LIB)/jbind.jar: pom.xml helper/pom.xml $(shell find helper/src/main)
	$(MVN_QUIET) -pl helper -Dmaven.test.skip package
	install -D -m 644 -t $(LIB) helper/target/jbind.jar helper/target/dependency/*.jar

$(patsubst %,$(LIB)/%.jar,jna picocli snakeyaml gson): $(LIB)/jbind.jar ;

# Unpacked here, or JNA would write it to a temporary directory at each start, as root too.
$(LIB)/libjnidispatch.so: $(LIB)/jbind.jar
	unzip -p $(LIB)/jna.jar com/sun/jna/linux-$(JNA_ARCH)/libjnidispatch.so >$@

$(LIB)/java:
	mkdir -p $(@D) && ln -sfn $(JAVA) $@

build/libexec/jbind/make-archive: helper/make-archive
	install -D -m 755 $< $@

# Not among the staged files, since it holds the prefix: each installation makes its own.
all: $(LIB)/jbind.jsa
$(LIB)/jbind.jsa: build/libexec/jbind/make-archive $(LIB)/java $(LIB)/libjnidispatch.so
	$<

build/bin/jbind: $(patsubst %,helper/programs/%.c,jbind command process supervise warm lease lease_book lease_offers)
build/bin/jbind-exec: $(patsubst %,helper/programs/%.c,jbind-exec command process launcher rank_cpus)

build/bin/jbind build/bin/jbind-exec: $(CLIENT) $(CLIENT_HEADERS) $(wildcard helper/programs/*.h)
	mkdir -p $(@D)
	$(COMPILE) -o $@ $(filter %.c,$^) $(LINK)

test-helper: all
	$(MVN) -pl helper test $(if $(ONLY),-Dtest='$(ONLY)')

TESTS += test-client fuzz-briefly
SANITIZED = clang $(C_RULES) -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_SECONDS ?= 600

helper/target/client_test: helper/client/test/client_test.c $(CLIENT) $(CLIENT_HEADERS)
	mkdir -p $(@D)
	$(SANITIZED) -o $@ $(filter %.c,$^)

helper/target/plan_fuzz: helper/client/test/plan_fuzz.c $(CLIENT) $(CLIENT_HEADERS)
	mkdir -p $@.corpus
	printf '%s\0' say=a say-first=b say-node=c word=d command=1 exit=2 snapshot=e unset=A rank=0 \
	    cpus=0-1,3 memory=preferred:0 set=B=f rank=1 end= >$@.corpus/seed
	$(SANITIZED) -fsanitize=fuzzer -o $@ $(filter %.c,$^)

test-client: helper/target/client_test
	rm -rf $<.scratch && mkdir $<.scratch
	$< $(CURDIR)/$<.scratch $(CURDIR)/helper/client/test/asked.txt

.PHONY: fuzz
fuzz-briefly: FUZZ_SECONDS = 3
fuzz fuzz-briefly: helper/target/plan_fuzz
	$< -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$<- $<.corpus 2>$<.log || { cat $<.log; false; }
	tail -n 1 $<.log
