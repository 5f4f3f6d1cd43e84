/* Stands in for NVIDIA's driver: its name, its parameters as /proc shows them, and a device. */
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

static int NVreg_RestrictProfilingToAdminUsers = 1;
static int NVreg_EnableMSI = 1;
static int NVreg_EnableStreamMemOPs;
module_param(NVreg_RestrictProfilingToAdminUsers, int, 0);
module_param(NVreg_EnableMSI, int, 0);
module_param(NVreg_EnableStreamMemOPs, int, 0);

static const struct file_operations operations = {.owner = THIS_MODULE};
static struct miscdevice control = {
    .minor = MISC_DYNAMIC_MINOR, .name = "nvidiactl", .fops = &operations, .mode = 0666};

int nvidia_admin_only(void);
int nvidia_admin_only(void) {
    return NVreg_RestrictProfilingToAdminUsers;
}
EXPORT_SYMBOL(nvidia_admin_only);

static int show(struct seq_file *file, void *unused) {
    seq_printf(file, "EnableMSI: %d\nEnableStreamMemOPs: %d\nRmProfilingAdminOnly: %d\n",
               NVreg_EnableMSI, NVreg_EnableStreamMemOPs, NVreg_RestrictProfilingToAdminUsers);
    seq_puts(file, "RegistryDwords: \"\"\n");
    return 0;
}

static int __init load(void) {
    int error = misc_register(&control);
    if (!error) {
        proc_create_single("params", 0444, proc_mkdir("driver/nvidia", NULL), show);
    }
    return error;
}

static void __exit unload(void) {
    remove_proc_subtree("driver/nvidia", NULL);
    misc_deregister(&control);
}

module_init(load);
module_exit(unload);
MODULE_DESCRIPTION("Stand-in for tests");
MODULE_LICENSE("Dual MIT/GPL");
