# Every executable in bench/ prints its figures beside their baselines from the same run.
BENCHMARKS ?= $(sort $(shell find bench -maxdepth 1 -type f -perm -u+x))
LINTS += lint-bench

.PHONY: bench
bench: all
	@set -e; for benchmark in $(BENCHMARKS); do echo "== $$benchmark"; $$benchmark; done

lint-bench:
	flake8 --max-line-length 100 $$(grep -lI '^#!.*python' bench/*)
