TESTS += test-container

# One class or a few: make test-container ONLY=GpuTest
test-container: all
	$(MVN) -pl container test $(if $(ONLY),-Dtest='$(ONLY)')
