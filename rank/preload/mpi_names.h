/* What a function of MPI does, going by its name in C or in Fortran. */
#ifndef JBIND_MPI_NAMES_H
#define JBIND_MPI_NAMES_H

enum call_kind {
    /* It is none of MPI's, or takes less time than timing it would. */
    NOT_TIMED,
    /* It may wait for another rank. So may any function that is not known. */
    BLOCKS,
    /* It may wait for a file. */
    USES_FILE,
    /* It asks whether something has happened, and programs call it in a loop. */
    POLLS,
    /* It starts something and returns. */
    RETURNS,
    STARTS_WORLD,
    ENDS_WORLD,
    STARTS_SESSION,
    ENDS_SESSION,
    /* MPI_Pcontrol, and the same with Fortran's argument. */
    CONTROLS,
    CONTROLS_BY_REFERENCE,
};

enum call_kind call_kind_of(const char *name);

#endif
