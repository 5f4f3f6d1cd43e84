# Linters that cover the whole tree.
LINTS += lint-java lint-c lint-shell

tree = $(shell find . -name .git -prune -o -name target -prune -o -path ./build -prune -o -type f $(1) -print)
C_FILES = $(call tree,-name '*.[ch]')
# A rules.mk lists here the C that cannot be compiled on this machine.
C_WITHOUT_HEADERS ?=

format:
	$(MVN_QUIET) spotless:apply
	clang-format -i $(C_FILES)

lint-java:
	$(MVN_QUIET) -Plint spotless:check test-compile

lint-c:
	clang-format --dry-run --Werror $(C_FILES)
	printf '%s\n' $(filter-out $(addprefix ./,$(C_WITHOUT_HEADERS)),$(filter %.c,$(C_FILES))) | \
	    xargs -P2 -I{} clang-tidy --quiet {} -- $(C_RULES) $(TIDY_FLAGS) $(MPI_INCLUDES) -fno-caret-diagnostics

lint-shell:
	shellcheck -x $$(grep -lIE '^#(!/.*\b(ba)?sh| shellcheck shell=)' $(call tree,! -name '*.md' ! -name '*.java'))

# mpi.h, for the program that the guest runs under mpirun.
MPI_INCLUDES = $(patsubst -I%,-isystem %,$(filter -I%,$(shell mpicc.mpich -show 2>/dev/null)))
