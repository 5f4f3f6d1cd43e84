/* Stands in for a module that holds NVIDIA's driver. It can be told to fail halfway in a reload. */
#include <linux/module.h>

static bool fail_when_open;
module_param(fail_when_open, bool, 0);

int nvidia_admin_only(void);

static int __init load(void) {
    return !nvidia_admin_only() && fail_when_open ? -EIO : 0;
}

static void __exit unload(void) {
}

module_init(load);
module_exit(unload);
MODULE_DESCRIPTION("Stand-in for tests");
MODULE_LICENSE("Dual MIT/GPL");
