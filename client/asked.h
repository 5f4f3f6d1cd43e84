/* Whether a launch needs the helper at all. `options` is the command line's, or NULL.
 * The helper reads the same text, and test/asked.txt holds both to one table of cases. */
#ifndef JBIND_ASKED_H
#define JBIND_ASKED_H

#include "client/environment.h"

/* Whether the user said off, and at most verbose beside it. That must work without the helper. */
bool asked_off(const char *options, const struct environment *environment);

/* Whether the user gave any option, on the command line or in JBIND. */
bool asked_anything(const char *options, const struct environment *environment);

/* Whether the word is among the options. The helper may still find that it is turned off. */
bool asked_about_profile(const char *options, const struct environment *environment);

/* Whether a plugin must ask for a plan. `default_off` is the plugin's own setting. */
bool asked_or_default(const char *options, bool default_off, const struct environment *environment);

#endif
