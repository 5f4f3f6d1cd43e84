STAGED += build/libexec/jbind/epilog build/libexec/jbind/close-counters

build/libexec/jbind/epilog build/libexec/jbind/close-counters: build/libexec/jbind/%: epilog/%
	install -D -m 755 $< $@
