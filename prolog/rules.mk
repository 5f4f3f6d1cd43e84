STAGED += build/share/jbind/jbind.yaml.example

build/share/jbind/jbind.yaml.example: prolog/jbind.yaml.example
	install -D -m 644 $< $@
