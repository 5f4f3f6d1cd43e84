/* A loop whose number of instructions no compiler can change. */
#ifndef JBIND_LOOP_H
#define JBIND_LOOP_H

static inline void run_instructions(long instructions) {
    long rounds = instructions / 2;
    __asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(rounds) : : "cc");
}

#endif
