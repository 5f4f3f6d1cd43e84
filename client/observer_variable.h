/* A rank's processes find its holder among their ancestors, or else through this variable. It has
 * the numbers of the command and of its observer, with a space between. */
#ifndef JBIND_OBSERVER_VARIABLE_H
#define JBIND_OBSERVER_VARIABLE_H

#define OBSERVER_VARIABLE "JBIND_RANK_OBSERVER"

#endif
