STAGED += build/libexec/jbind/epilog

build/libexec/jbind/epilog: epilog/epilog
	install -D -m 755 $< $@
