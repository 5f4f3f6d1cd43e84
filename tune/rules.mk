STAGED += build/libexec/jbind/trial

build/libexec/jbind/trial: tune/trial.c helper/client/records.c $(patsubst %,helper/programs/%.c,command process)
build/libexec/jbind/trial: $(CLIENT_HEADERS) $(wildcard helper/programs/*.h)
	mkdir -p $(@D)
	$(COMPILE) -o $@ $(filter %.c,$^) $(LINK)
