STAGED += $(addprefix build/share/jbind/,$(wildcard python/jbind/*.py) python/jbind/py.typed)
LINTS += lint-python
TESTS += test-python

# The distribution's, which sees its NumPy.
PYTHON ?= /usr/bin/python3

build/share/jbind/python/%: python/%
	install -D -m 644 $< $@

lint-python:
	flake8 --max-line-length=100 python
	mypy --strict --cache-dir=target/mypy python/jbind

test-python: all
	PATH="$(CURDIR)/build/bin:$$PATH" PYTHONPATH="$(CURDIR)/python" $(PYTHON) -m unittest discover -s python/tests
