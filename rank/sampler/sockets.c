#include "rank/sampler/sockets.h"

#include "client/idset.h"
#include "rank/sampler/events.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define SOURCES "%s/bus/event_source/devices/"

struct socket_event {
    int descriptor;
    /* -1 for energy. */
    int socket;
    /* The bytes or microjoules of one count. */
    double scale;
};

/* One kind of event. Its rows are tried in turn, until one finds any. */
struct kind {
    const char *pattern;
    /* What the kernel's scale must be multiplied with. */
    double unit;
    /* For a source that lists no events, where the pattern finds its type. */
    const char *terms;
};

/* AMD's driver names no event. These terms are perf's umc_cas_cmd.all, of 64 bytes each. */
static const struct kind TRAFFIC[] = {
    {"uncore_imc*/events/cas_count_{read,write}{,_sch?}", 1 << 20, NULL},
    {"uncore_imc*/events/data_{read,write}{,s}", 1 << 20, NULL},
    {"amd_umc*/format/event", 64, "event=0x0a"},
    {0}};
static const struct kind ENERGY[] = {{"power/events/energy-{pkg,ram}", 1e6, NULL}, {0}};

/* Terms are as in event=0x04,umask=0x03. A file for each says where it goes, as in config:8-15. */
static bool encode(const char *source, const char *terms, uint64_t *config) {
    struct records text = {0};
    bool is_known = *terms;
    for (; is_known && *terms > ' '; terms += *terms == ',') {
        int length = (int)strcspn(terms, "=,\n");
        const char *bits = records_load(&text, "%s/format/%.*s", source, length, terms);
        terms += length;
        uint64_t value = *terms == '=' ? strtoull(terms + 1, (char **)&terms, 0) : 1;
        is_known = strstr(bits, "config:") == bits;
        for (char *range = strchr(bits, ':'); is_known && range; range = strchr(range, ',')) {
            unsigned long first = strtoul(range + 1, &range, 10) % 64;
            unsigned long last = *range == '-' ? strtoul(range + 1, &range, 10) % 64 : first;
            for (unsigned long bit = first; bit <= last; bit++, value >>= 1) {
                *config |= (value & 1) << bit;
            }
        }
    }
    records_free(&text);
    return is_known;
}

/* Opens the event on each CPU that its source names. That is one for each socket. */
static bool open_event(struct records *events, const char *sys, const struct kind *kind,
                       const char *file) {
    struct records text = {0};
    char source[PATH_MAX];
    snprintf(source, sizeof source, "%s", file);
    *strrchr(source, '/') = '\0';
    *strrchr(source, '/') = '\0';
    uint64_t config = 0;
    bool works =
        encode(source, kind->terms ? kind->terms : records_load(&text, "%s", file), &config);
    double scale = kind->terms ? 1 : strtod(records_load(&text, "%s.scale", file), NULL);
    uint32_t type = (uint32_t)strtoul(records_load(&text, "%s/type", source), NULL, 10);
    struct idset cpus = {0};
    works = works && scale > 0 && idset_load(&cpus, records_load(&text, "%s/cpumask", source));
    for (int cpu = 0; works && cpu < IDSET_IDS; cpu++) {
        if (idset_has(&cpus, cpu)) {
            records_load(&text, "%s/devices/system/cpu/cpu%d/topology/physical_package_id", sys,
                         cpu);
            long socket = text.broken ? 0 : strtol(text.bytes, NULL, 10);
            struct socket_event event = {event_open(type, config, -1, cpu),
                                         kind == ENERGY ? -1 : (int)(labs(socket) % MOST_SOCKETS),
                                         scale * kind->unit};
            event_enable(event.descriptor);
            records_append(events, &event, sizeof event);
            works = event.descriptor >= 0;
        }
    }
    records_free(&text);
    return works;
}

static void open_kind(struct records *events, const char *sys, const struct kind *kind) {
    struct records opened = {0};
    bool works = true;
    for (; kind->pattern && works && opened.size == 0; kind++) {
        char pattern[PATH_MAX];
        snprintf(pattern, sizeof pattern, SOURCES "%s", sys, kind->pattern);
        glob_t files = {0};
        glob(pattern, GLOB_BRACE, NULL, &files);
        for (size_t i = 0; works && i < files.gl_pathc; i++) {
            works = open_event(&opened, sys, kind, files.gl_pathv[i]);
        }
        globfree(&files);
    }
    if (!works) {
        sockets_close(&opened);
    }
    records_append(events, opened.bytes, opened.size);
    records_free(&opened);
}

void sockets_open(struct records *events, const char *sys) {
    open_kind(events, sys, TRAFFIC);
    open_kind(events, sys, ENERGY);
}

struct socket_totals sockets_read(const struct records *events) {
    struct socket_totals totals = {0};
    const struct socket_event *list = (const struct socket_event *)events->bytes;
    for (size_t i = 0; i < events->size / sizeof *list; i++) {
        struct event_reading reading = event_read(list[i].descriptor);
        /* Another step of the job may count the same events, and then they take turns. */
        double turns = (double)reading.enabled_ns / (double)larger(1, reading.running_ns);
        int64_t amount = (int64_t)((double)reading.count * list[i].scale * turns);
        *(list[i].socket < 0 ? &totals.microjoules : &totals.bytes[list[i].socket]) += amount;
        totals.ns = larger(totals.ns, reading.enabled_ns);
    }
    return totals;
}

void sockets_close(struct records *events) {
    const struct socket_event *list = (const struct socket_event *)events->bytes;
    for (size_t i = 0; i < events->size / sizeof *list; i++) {
        close(list[i].descriptor);
    }
    records_free(events);
}
