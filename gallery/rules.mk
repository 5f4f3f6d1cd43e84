# Programs that are slow for a known reason. `make quick` and `make check` only lint this folder:
# GalleryTest judges the samples that `gallery/run --save` has kept.
LINTS += lint-gallery
TIDY_FLAGS += -DWITH_MPI

.PHONY: gallery

gallery: all
	tools/setup differential-quick
	gallery/run

lint-gallery:
	flake8 --max-line-length=100 --exclude=target gallery
	mypy --strict --cache-dir=target/mypy-gallery $(wildcard gallery/*.py)
