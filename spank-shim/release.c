/* Lets `jbind doctor` and the packaging read the plugin's Slurm release without loading it. */
#include <slurm/spank.h>

#define TEXT(value) #value
#define EXPANDED(macro) TEXT(macro)

__attribute__((visibility("default"))) const char jbind_release[] =
    "jbind is built for Slurm " EXPANDED(SLURM_VERSION_NUMBER);
