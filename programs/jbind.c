/* The `jbind` command. Java reads the arguments and decides. Where that ends in starting processes,
 * they are started here, with the user's exact arguments, variables and descriptors. */
#include "client/client.h"
#include "client/jvm.h"
#include "client/plan.h"
#include "client/profile.h"
#include "client/request.h"
#include "process/command.h"
#include "programs/lease.h"
#include "programs/supervise.h"
#include "programs/warm.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The subcommands that take a request and give a reply. The others are Java's alone. */
static const char *const PLANNING[] = {"plan", "run", "suggest", "measure", "warm", "tune", NULL};

/* These change the node as root, so they start a main class that reaches little else. */
static const char *const HOOKS[] = {"prolog", "epilog", "revoke", NULL};

static bool is_one_of(const char *word, const char *const *names) {
    for (const char *const *name = names; *name; name++) {
        if (strcmp(*name, word) == 0) {
            return true;
        }
    }
    return false;
}

/* Returns Java's exit status. */
static int ask(char **arguments, struct records *reply) {
    bool warming = strcmp(arguments[0], "warm") == 0;
    struct client client;
    struct records request = {0};
    struct idset cpus = {0};
    client_open(&client, &PROCESS_ENVIRONMENT);
    affinity_get(0, &cpus);
    if (!warming) {
        client_add_snapshot(&client, &request);
    }
    request_add_surroundings(&request, &cpus, &PROCESS_ENVIRONMENT);
    int status = jvm_ask_command(client.prefix, arguments, &request, reply);
    if (status != 0 || reply->size == 0) {
        records_free(reply);
    } else if (warming) {
        status = warm_store(&client, reply);
        records_free(reply);
    } else if (plan_check(reply) != PLAN_MALFORMED) {
        client_keep_snapshot(&client, reply);
    }
    records_free(&request);
    client_close(&client);
    return status;
}

/* The reply's own words, then as many of the last arguments as it says. NULL if it names none. */
static char **command_in(const struct records *reply, int argc, char **argv,
                         struct records *words) {
    const char *count = records_find(reply, "command");
    long last = count ? strtol(count, NULL, 10) : 0;
    EACH_RECORD (record, reply) {
        if (record_value(record, "word")) {
            records_addf(words, "%s", record_value(record, "word"));
        }
    }
    return last > 0 && last < argc ? words_then(words, argv + argc - last) : NULL;
}

/* A plan without ranks is for this process itself. */
static _Noreturn void start(const struct records *plan, char **command) {
    int ranks = plan_check(plan);
    int rank = ranks > 0 ? supervise_fork_ranks(ranks, command) : 0;
    if (rank > 0 && !freopen("/dev/null", "r", stdin)) {
        _exit(1);
    }
    plan_apply(plan, rank, &PROCESS_ENVIRONMENT);
    if (ranks > 0 && profile_duties(plan)) {
        struct profiled_rank profiled = profile_rank_here("run", getppid(), rank, ranks);
        profiled.command = command;
        profiled.duties = profile_duties(plan);
        profile_start(NULL, &profiled, &PROCESS_ENVIRONMENT);
    }
    command_exec(command);
}

static int plan_and_start(int argc, char **argv) {
    struct records plan = {0};
    char **leased = strcmp(argv[1], "run") == 0 ? lease_command(argv + 2) : NULL;
    int status = leased ? lease_take(argv + 2, &plan) : ask(argv + 1, &plan);
    if (status == 0 && plan.size > 0 && plan_check(&plan) == PLAN_MALFORMED) {
        fputs("jbind: the plan is damaged or too large; try fewer ranks\n", stderr);
        status = 1;
    }
    struct records words = {0};
    if (status == 0 && plan.size > 0) {
        char host[HOST_NAME_MAX + 1] = "";
        gethostname(host, sizeof host - 1);
        plan_print(&plan, host, true);
        char **command = leased ? leased : command_in(&plan, argc, argv, &words);
        if (command) {
            start(&plan, command);
        }
    }
    records_free(&words);
    records_free(&plan);
    return status;
}

int main(int argc, char **argv) {
    char prefix[PATH_MAX];
    signal(SIGCHLD, SIG_DFL);
    if (argc == 3 && strcmp(argv[1], "hwperf") == 0 && is_one_of(argv[2], HOOKS)) {
        client_prefix(prefix);
        jvm_exec(prefix, "jbind.hwperf.HookMain", argv + 2);
        return 1;
    }
    if (argc < 2 || !is_one_of(argv[1], PLANNING)) {
        struct records none = {0};
        client_prefix(prefix);
        int status = jvm_ask_command(prefix, argv + 1, &(struct records){0}, &none);
        records_free(&none);
        return status;
    }
    if (strcmp(argv[1], "tune") == 0) {
        /* It has a trial to end, and results to print. */
        jvm_pass_signals_on();
    }
    return plan_and_start(argc, argv);
}
