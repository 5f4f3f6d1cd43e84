#include "rank/sampler/counting.h"

#include "process/process.h"

static bool has_tool(const struct node_rank *rank) {
    bool found = false;
    for (int i = 0; !found && i < rank->tree.count; i++) {
        found = process_counts_events(rank->tree.processes[i].id);
    }
    for (pid_t pid = rank->entry.command; !found && !rank->counts && pid > 1;) {
        pid = process_parent(pid);
        found = process_counts_events(pid);
    }
    return found;
}

void counting_look(struct node *node, int ranks) {
    static int turn;
    /* Whoever may count for a socket may count for a process too. */
    int refusal = ranks > 0 ? node->ranks[0]->events.refusal : EACCES;
    bool is_over = refusal == EACCES || refusal == EPERM || node->leaves_counters;
    if (is_over || (refusal && node->ranks[ranks - 1]->counts && node->socket_events.size == 0)) {
        return;
    }
    bool leaves = node->events_take_turns;
    for (int i = 0; !leaves && i < ranks; i++) {
        leaves = has_tool(node->ranks[i]);
    }
    struct node_rank *probed = node->ranks[turn++ % ranks];
    struct rank_counters probes = probed->probes;
    if (!leaves && probed->counts) {
        core_events_probe(&probed->events, probed->record, &probes);
    }
    pthread_mutex_lock(&node->lock);
    probed->probes = probes;
    node->leaves_counters = leaves;
    if (leaves) {
        sockets_close(&node->socket_events);
    } else if (!node->ranks[0]->counts) {
        sockets_open(&node->socket_events, "/sys");
    }
    for (int i = 0; i < node->count; i++) {
        if (leaves) {
            core_events_close(&node->ranks[i]->events);
        } else if (i < ranks && !node->ranks[i]->counts) {
            core_events_enable(&node->ranks[i]->events);
            node->ranks[i]->counts = true;
        }
    }
    pthread_mutex_unlock(&node->lock);
}

void counting_read(struct node *node) {
    for (int i = 0; i < node->count; i++) {
        if (!core_events_read(&node->ranks[i]->events, &node->ranks[i]->counters)) {
            node->events_take_turns = true;
        }
    }
}

const char *counting_state(const struct node *node) {
    int refusal = node->count > 0 ? node->ranks[0]->events.refusal : ENOENT;
    if (refusal == EACCES || refusal == EPERM) {
        return "closed";
    }
    return node->leaves_counters || node->events_take_turns ? "in-use"
           : refusal                                        ? "absent"
                                                            : "counted";
}
