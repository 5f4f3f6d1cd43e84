STAGED += build/libexec/jbind/measured build/libexec/jbind/jbind-profiled

build/libexec/jbind/measured: measure/measured.c helper/client/records.c helper/programs/process.c
build/libexec/jbind/jbind-profiled: $(patsubst %,measure/%.c,profiled keeper clerk gathering)
build/libexec/jbind/jbind-profiled: preload/rank_record.c $(CLIENT)

build/libexec/jbind/measured build/libexec/jbind/jbind-profiled: measure/ending.c helper/programs/command.c \
    $(wildcard measure/*.h preload/*.h helper/programs/*.h) $(CLIENT_HEADERS)
	mkdir -p $(@D)
	$(COMPILE) -o $@ $(filter %.c,$^) $(LINK)
