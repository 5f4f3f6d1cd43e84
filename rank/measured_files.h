/* The files that a rank under `jbind measure` gets in its folder when it ends. */
#ifndef JBIND_MEASURED_FILES_H
#define JBIND_MEASURED_FILES_H

#include "rank/node.h"

/* Writes those that are due, and closes those ranks' connections. Other ranks are left alone. */
void measured_files_write(struct node *node);

#endif
