TESTS += test-container
LINTS += lint-applications

lint-applications:
	flake8 --max-line-length 100 container/applications

# One class or a few: make test-container ONLY=GpuTest
test-container: all
	$(MVN) -pl container test $(if $(ONLY),-Dtest='$(ONLY)')

include container/arm64/rules.mk
