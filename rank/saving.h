/* The collector's work on files. A thread of its own does it, so that a file system that hangs
 * never keeps the collector from letting a rank go. */
#ifndef JBIND_SAVING_H
#define JBIND_SAVING_H

#include "rank/node.h"

/* From now on, the node's figures are saved at growing intervals. */
void saving_start(struct node *node);

/* Writes the files of measured ranks that have ended, and closes their connections. */
void saving_wake(void);

/* Saves the last figures. On a launch's last node, it then becomes the Java of the summary. */
void saving_end(struct node *node, const char *prefix);

/* Becomes the Java of the summary, if the launch's collectors were killed and left their files. */
void saving_recover(const char *prefix, uint64_t key);

/* Becomes the Java that closes the record of the allocation that the variables name. */
void saving_end_allocation(const char *prefix);

#endif
