/* Preloaded into the real LIKWID, this stands in for the processor's counter registers. Each read
 * of a register gives 1000 more than the last. Nothing reaches the machine's own. */
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { DESCRIPTORS = 1024, REGISTERS = 4096, STEP = 1000 };
static bool is_registers[DESCRIPTORS];
static uint64_t registers[REGISTERS];

static bool stands_in(const char *path) {
    return strncmp(path, "/dev/cpu/", strlen("/dev/cpu/")) == 0;
}

static int refuse(void) {
    errno = EACCES;
    return -1;
}

int access(const char *name, int type) {
    if (stands_in(name)) {
        return getenv("MSR_CLOSED") ? refuse() : 0;
    }
    return faccessat(AT_FDCWD, name, type, 0);
}

int open(const char *file, int oflag, ...) {
    if (stands_in(file)) {
        int fd = getenv("MSR_CLOSED") ? refuse() : memfd_create("msr", MFD_CLOEXEC);
        if (fd >= 0 && fd < DESCRIPTORS) {
            is_registers[fd] = true;
        }
        return fd;
    }
    if ((oflag & O_ACCMODE) != O_RDONLY && (strstr(file, "/sys/") || strstr(file, "/proc/bus/"))) {
        return refuse();
    }
    return openat(AT_FDCWD, file, oflag, 0600);
}

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset) {
    if (fd < 0 || fd >= DESCRIPTORS || !is_registers[fd] || nbytes != sizeof *registers) {
        return syscall(SYS_pread64, fd, buf, nbytes, offset);
    }
    *(uint64_t *)buf = registers[offset % REGISTERS] += STEP;
    return (ssize_t)nbytes;
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset) {
    bool ours = fd >= 0 && fd < DESCRIPTORS && is_registers[fd];
    return ours ? (ssize_t)n : syscall(SYS_pwrite64, fd, buf, n, offset);
}
