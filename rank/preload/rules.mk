STAGED += $(LIB)/jbind_preload.so $(LIB)/jbind_lending.so
TIDY_FLAGS += -DLENDS=1
PRELOAD = $(wildcard rank/preload/*.[chS] rank/preload/lending/*.h rank/*.h) client/observer_variable.h process/stat.h rank/record.c rank/quick_clock.c
PRELOAD_FLAGS = -shared -ftls-model=initial-exec -fasynchronous-unwind-tables

# Calls can be redirected on these processors only. Elsewhere the libraries are empty.
REDIRECTS = $(filter x86_64-% aarch64-%,$(shell $(CC) -dumpmachine))
PRELOAD_SOURCES = $(if $(REDIRECTS),$(filter %.c %.S,$^),-x c /dev/null)

# These are loaded into every process of a rank, so they need no library but libc. The first only
# times calls.
$(LIB)/jbind_preload.so: $(PRELOAD)
	mkdir -p $(@D)
	$(COMPILE) -DLENDS=0 $(PRELOAD_FLAGS) -o $@ $(PRELOAD_SOURCES) $(LINK) -pthread

$(LIB)/jbind_lending.so: $(PRELOAD) $(wildcard rank/preload/lending/*.c)
	mkdir -p $(@D)
	$(COMPILE) -DLENDS=1 $(PRELOAD_FLAGS) -o $@ $(PRELOAD_SOURCES) $(LINK) -pthread -lrt

TESTS += test-lending

target/lending_test: $(patsubst %,rank/preload/lending/%.c,test/lending_test borrower lending_plan loan owner) $(PRELOAD)
	mkdir -p $(@D)
	clang $(C_RULES) -g -O1 -fsanitize=thread -o $@ $(filter rank/preload/lending/%.c,$^)

# ThreadSanitizer cannot lay out its memory where the kernel randomises addresses widely.
test-lending: target/lending_test
	setarch -R $<

TESTS += test-redirect
REDIRECT = target/redirect
TEST_LIBRARY = $(CC) $(C_RULES) -O2 -shared -fPIC -o $@ $<
FIND_TEST_LIBRARIES = -L$(REDIRECT) -Wl,-rpath,'$$ORIGIN'

$(REDIRECT)/libsmall_mpi.so: rank/preload/test/small_mpi.c
	mkdir -p $(@D) && $(TEST_LIBRARY)
$(REDIRECT)/libserial_mpi.so: rank/preload/test/solver.c
	mkdir -p $(@D) && $(TEST_LIBRARY) -DSERIAL_MPI -Wl,--hash-style=sysv
$(REDIRECT)/libsolver.so: rank/preload/test/solver.c $(REDIRECT)/libserial_mpi.so
	$(TEST_LIBRARY) $(FIND_TEST_LIBRARIES) -lserial_mpi -ldl -Wl,-z,lazy

# Each way of linking gives a program other kinds of entries.
LINKED_lazy = -fPIE -pie -Wl,-z,lazy
LINKED_now = -fPIE -pie -Wl,-z,now -D_FORTIFY_SOURCE=2
LINKED_no-plt = -fPIE -pie -fno-plt
LINKED_no-pie = -fno-PIE -no-pie -Wl,-z,lazy
REDIRECT_TESTS = $(addprefix $(REDIRECT)/linked-,lazy now no-plt no-pie)

$(REDIRECT_TESTS): $(REDIRECT)/linked-%: rank/preload/test/redirect_test.c rank/preload/mpi_names.c \
    rank/record.h $(REDIRECT)/libsmall_mpi.so $(REDIRECT)/libsolver.so
	$(CC) $(C_RULES) -O1 $(LINKED_$*) -o $@ $(filter %.c,$^) $(FIND_TEST_LIBRARIES) -lsmall_mpi -ldl -pthread -Wl,-z,relro

# An emulator has its own way to set a variable, and another C library has its own dynamic linker.
RUN_WITH ?= env
RUN_IN ?=

test-redirect: $(LIB)/jbind_preload.so $(LIB)/jbind_lending.so $(REDIRECT_TESTS)
	@set -e; for library in $(filter %.so,$^); do for test in $(REDIRECT_TESTS); do \
	    $(RUN_WITH) LD_PRELOAD=$(CURDIR)/$$library $(RUN_IN) $(CURDIR)/$$test; done; done
