# The options have one source, jbind.options.Option, which help prints and the pages take in.
MAN_PAGES = $(foreach page,$(notdir $(wildcard docs/man/*.[0-9])),man$(subst .,,$(suffix $(page)))/$(page))
STAGED += $(addprefix build/share/man/,$(MAN_PAGES)) build/share/bash-completion/completions/jbind
LINTS += lint-docs
HELP = helper/target/options.txt

$(HELP): build/bin/jbind $(LIB)/jbind.jar $(LIB)/java
	build/bin/jbind plan -o help >$@

.SECONDEXPANSION:
build/share/man/%: docs/man/$$(notdir $$*) docs/options.awk $(HELP)
	mkdir -p $(@D)
	awk -v format=man -f docs/options.awk $(HELP) $< >$@

build/share/bash-completion/completions/jbind: $(LIB)/jbind.jar $(LIB)/java
	mkdir -p $(@D)
	$(LIB)/java -cp $< jbind.staging.Completion >$@

helper/target/reference.md: docs/reference.md docs/options.awk $(HELP)
	awk -v format=markdown -f docs/options.awk $(HELP) $< >$@

.PHONY: docs
docs: helper/target/reference.md
	cp $< docs/reference.md

lint-docs: helper/target/reference.md $(addprefix build/share/man/,$(MAN_PAGES))
	diff $< docs/reference.md || { echo 'Run: make docs'; false; }
	! groff -man -ww -z -I build/share/man $(filter build/%,$^) 2>&1 | grep .
