STAGED += build/lib/systemd/system/jbind-warm.service build/libexec/jbind/refresh-archive
MODULE_FILE = build/share/jbind/modulefiles/jbind
STAGED += $(MODULE_FILE)
LINTS += lint-spack

build/lib/systemd/system/jbind-warm.service: packaging/jbind-warm.service
	install -D -m 644 $< $@

build/libexec/jbind/refresh-archive: packaging/refresh-archive
	install -D -m 755 $< $@

$(MODULE_FILE): packaging/modulefile
	install -D -m 644 $< $@

lint-spack:
	flake8 --max-line-length=100 packaging/spack

PACKAGES ?= target/packages
PACKAGE_RELEASE ?= 1
PACKAGER ?= The jbind authors

# STAGED is complete only once every rules.mk is read, so these are for recipes alone.
SLURM_FILES = $(filter %_spank.so,$(STAGED))
FLUX_FILES = $(filter %_flux.so %/flux/jbind.lua,$(STAGED))
# The packages have no module file, which would only put /usr/bin before the user's own programs.
COMMON_FILES = $(filter-out $(SLURM_FILES) $(FLUX_FILES) $(MODULE_FILE),$(STAGED))
PACKAGE = PACKAGES='$(PACKAGES)' PACKAGE_RELEASE='$(PACKAGE_RELEASE)' PACKAGER='$(PACKAGER)' \
    PYTHON='$(PYTHON)' packaging/package

.PHONY: deb rpm deb-slurm rpm-slurm uninstall
deb rpm: all
	$(PACKAGE) $@ jbind $(COMMON_FILES)
	$(if $(SLURM_FILES),$(PACKAGE) $@ jbind-slurm $(SLURM_FILES),@echo "No jbind-slurm: Slurm's headers were not found.")
	$(if $(FLUX_FILES),FLUX_VERSION=$$($(FLUX_PKG_CONFIG) --modversion flux-core) \
	    $(PACKAGE) $@ jbind-flux $(FLUX_FILES),@echo "No jbind-flux: Flux's headers were not found.")

# For a new Slurm release. It needs no Java.
deb-slurm rpm-slurm: spank
	$(PACKAGE) $(@:-slurm=) jbind-slurm $(SLURM_FILES)

uninstall:
	$(if $(DESTDIR),,test ! -e /run/jbind-hwperf/journal || '$(PREFIX)/bin/jbind' hwperf revoke)
	$(if $(DESTDIR),,! umount --lazy /run/jbind-users 2>/dev/null || rmdir /run/jbind-users)
	cd '$(DESTDIR)$(PREFIX)' && rm -f $(STAGED:build/%=%) && rm -rf lib/jbind libexec/jbind share/jbind
