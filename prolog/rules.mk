STAGED += build/libexec/jbind/prolog build/libexec/jbind/task-prolog
STAGED += build/share/jbind/jbind.yaml.example

build/libexec/jbind/prolog build/libexec/jbind/task-prolog: build/libexec/jbind/%: prolog/%
	install -D -m 755 $< $@

build/share/jbind/jbind.yaml.example: prolog/jbind.yaml.example
	install -D -m 644 $< $@
