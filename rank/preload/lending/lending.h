/* Lending in one MPI process. The handlers of MPI and of OpenMP call this. Only the thread that
 * started MPI lends and borrows, and only outside its parallel regions. */
#ifndef JBIND_LENDING_H
#define JBIND_LENDING_H

#include "rank/preload/call.h"
#include "rank/preload/lending/borrower.h"

/* Call these before and after MPI_Init, which lets every rank prepare its state before any looks.
 */
void lending_open(void);
void lending_find_neighbours(void);

/* Call these around an MPI call. The second is due only if the first returned true. */
bool lending_enter_mpi(bool blocks);
void lending_leave_mpi(void);

/* NULL if this thread may not borrow now. Otherwise it may not again until lending_resume. */
struct borrower *lending_pause(void);
void lending_resume(const struct borrower *paused);

/* These run a parallel region, on borrowed cores too if there are any. */
call_handler lending_gcc_region;
call_handler lending_llvm_region;

/* For OpenMP's other functions. NULL for one that is left alone. */
call_handler *lending_handler(const char *name);

#endif
