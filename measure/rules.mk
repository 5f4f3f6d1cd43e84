STAGED += build/libexec/jbind/measured

build/libexec/jbind/measured: measure/measured.c helper/programs/command.c $(wildcard helper/programs/*.h)
	mkdir -p $(@D)
	$(COMPILE) -o $@ $(filter %.c,$^) $(LINK)
