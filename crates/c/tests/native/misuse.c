// Each wrong call is an error that names its cause, and records nothing.

#include "expect.h"

// A recorder, and a handle of each kind.
typedef struct {
    whyslow_recorder trace;
    whyslow_machine core;
    whyslow_lane pipe;
    whyslow_queue queue;
    whyslow_cache cache;
    whyslow_span span;
    whyslow_checkpoint mark;
} Handles;

static const whyslow_machine_options a_core = {
    .size = sizeof a_core, .kind = WHYSLOW_MACHINE_CORE, .core_type = "AIC"};
static const whyslow_task_options a_task = {.size = sizeof a_task, .key.id = 1};

static Handles make(void) {
    Handles it;
    OK(whyslow_recorder_new(WHYSLOW_CLOCK_CYCLES, 0, &it.trace));
    OK(whyslow_declare_machine(it.trace, &a_core, &it.core));
    OK(whyslow_declare_pipe(it.trace, it.core, "cube", &it.pipe));
    OK(whyslow_declare_queue(it.trace, it.core, "inbox", &it.queue));
    OK(whyslow_declare_cache(it.trace, it.core, "L1", &it.cache));
    OK(whyslow_begin(it.trace, it.pipe, "open", NULL, 10, &it.span));
    OK(whyslow_checkpoint_new(it.trace, &it.mark));
    return it;
}

static int32_t mix(void *sum, const char *bytes, size_t length) {
    while (length--) *(uint64_t *)sum = *(uint64_t *)sum * 31 + (unsigned char)*bytes++;
    return 0;
}

static uint64_t checksum(whyslow_recorder trace) {
    uint64_t sum = 0;
    OK(whyslow_write(trace, WHYSLOW_EXPORT_CHROME, mix, NULL, &sum));
    return sum;
}

// Every call that takes a handle besides the recorder.
static void refuses_handles(whyslow_recorder trace, Handles bad, const char *words) {
    Handles out;
    MISUSE(whyslow_declare_pipe(trace, bad.core, "a", &out.pipe), words);
    MISUSE(whyslow_declare_thread(trace, bad.core, "a", &out.pipe), words);
    MISUSE(whyslow_declare_lane(trace, bad.core, 5, "a", WHYSLOW_LANE_PIPE, &out.pipe), words);
    MISUSE(whyslow_declare_queue(trace, bad.core, "a", &out.queue), words);
    MISUSE(whyslow_declare_cache(trace, bad.core, "a", &out.cache), words);
    MISUSE(whyslow_begin(trace, bad.pipe, "a", NULL, 20, NULL), words);
    MISUSE(whyslow_end(trace, bad.pipe, 20, NULL), words);
    MISUSE(whyslow_end_span(trace, bad.span, 20), words);
    MISUSE(whyslow_add_span(trace, bad.core.lane, "a", NULL, 1, 2, NULL), words);
    MISUSE(whyslow_begin_task(trace, bad.core, &a_task, 1, NULL), words);
    MISUSE(whyslow_add_task(trace, bad.core, &a_task, 1, 2, NULL), words);
    MISUSE(whyslow_add_tile(trace, bad.pipe, "1 a", NULL, 1, 2, NULL), words);
    MISUSE(whyslow_add_flow(trace, "a", bad.span, bad.span), words);
    MISUSE(whyslow_add_tile_flow(trace, bad.core, 1, 2, NULL), words);
    MISUSE(whyslow_push(trace, bad.queue, 1), words);
    MISUSE(whyslow_pop(trace, bad.queue, 1), words);
    MISUSE(whyslow_hit(trace, bad.cache, 1), words);
    MISUSE(whyslow_miss(trace, bad.cache, 1), words);
    MISUSE(whyslow_rollback_to(trace, bad.mark), words);
    MISUSE(whyslow_checkpoint_free(trace, bad.mark), words);
}

static void refuses_recorder(whyslow_recorder bad, Handles it, const char *words) {
    refuses_handles(bad, it, words);
    MISUSE(whyslow_declare_machine(bad, &a_core, &it.core), words);
    MISUSE(whyslow_declare_ready_queue(bad, "a", &it.queue), words);
    MISUSE(whyslow_add_task_flow(bad, a_task.key, a_task.key), words);
    MISUSE(whyslow_set_window(bad, 1), words);
    MISUSE(whyslow_rollback(bad, 1), words);
    MISUSE(whyslow_checkpoint_new(bad, &it.mark), words);
    MISUSE(whyslow_write(bad, WHYSLOW_EXPORT_CHROME, mix, NULL, NULL), words);
    MISUSE(whyslow_save(bad, WHYSLOW_EXPORT_CHROME, "never.json", NULL, NULL), words);
    MISUSE(whyslow_save_all(bad, "never", NULL, NULL), words);
    MISUSE(whyslow_recorder_free(bad), words);
    EXPECT(it.core.opaque == 0 && it.core.lane.opaque == 0 && it.queue.opaque == 0);
}

static void bad_handles(Handles it) {
    Handles null, garbage, other = make();
    memset(&null, 0, sizeof null);
    memset(&garbage, 0xab, sizeof garbage);
    refuses_recorder(null.trace, it, "the recorder is null");
    refuses_recorder(garbage.trace, it, "never made");
    refuses_handles(it.trace, null, "is null");
    refuses_handles(it.trace, garbage, "another recorder's");
    refuses_handles(it.trace, other, "another recorder's");

    // This recorder's, but far past what it has.
    Handles past = it;
    past.core.opaque += 999, past.core.lane.opaque += 999, past.pipe.opaque += 999, past.queue.opaque += 999;
    past.cache.opaque += 999, past.span.opaque[0] += 999999, past.mark.opaque[1] += 999;
    refuses_handles(it.trace, past, "");

    OK(whyslow_recorder_free(other.trace));
    refuses_recorder(other.trace, other, "was freed");
    const Handles successor = make();
    refuses_recorder(other.trace, other, "was freed");
    refuses_handles(successor.trace, other, "another recorder's");
    OK(whyslow_recorder_free(successor.trace));
}

static void rolled_back_handles(void) {
    const Handles it = make();
    whyslow_span successor;
    OK(whyslow_rollback(it.trace, 5));
    OK(whyslow_begin(it.trace, it.pipe, "in its place", NULL, 10, &successor));
    MISUSE(whyslow_add_flow(it.trace, "a", successor, it.span), "a rollback dropped");
    MISUSE(whyslow_end_span(it.trace, it.span, 20), "a rollback dropped");
    MISUSE(whyslow_rollback_to(it.trace, it.mark), "past this checkpoint");
    OK(whyslow_checkpoint_free(it.trace, it.mark));
    MISUSE(whyslow_checkpoint_free(it.trace, it.mark), "was freed");
    MISUSE(whyslow_rollback_to(it.trace, it.mark), "was freed");
    OK(whyslow_end_span(it.trace, successor, 20));
    MISUSE(whyslow_end_span(it.trace, successor, 20), "not the newest open one");
    OK(whyslow_recorder_free(it.trace));
}

static void refuses_text(Handles it, const char *bad, const char *words) {
    Handles out;
    whyslow_machine_options core = a_core;
    core.core_type = bad;
    MISUSE(whyslow_declare_machine(it.trace, &core, &out.core), words);
    MISUSE(whyslow_declare_pipe(it.trace, it.core, bad, &out.pipe), words);
    MISUSE(whyslow_declare_thread(it.trace, it.core, bad, &out.pipe), words);
    MISUSE(whyslow_declare_lane(it.trace, it.core, 5, bad, WHYSLOW_LANE_PIPE, &out.pipe), words);
    MISUSE(whyslow_declare_queue(it.trace, it.core, bad, &out.queue), words);
    MISUSE(whyslow_declare_ready_queue(it.trace, bad, &out.queue), words);
    MISUSE(whyslow_declare_cache(it.trace, it.core, bad, &out.cache), words);
    MISUSE(whyslow_begin(it.trace, it.pipe, bad, NULL, 1, NULL), words);
    MISUSE(whyslow_add_span(it.trace, it.pipe, bad, NULL, 1, 2, NULL), words);
    MISUSE(whyslow_add_tile(it.trace, it.pipe, bad, NULL, 1, 2, NULL), words);
    MISUSE(whyslow_add_flow(it.trace, bad, it.span, it.span), words);
    MISUSE(whyslow_save(it.trace, WHYSLOW_EXPORT_CHROME, bad, NULL, NULL), words);
    MISUSE(whyslow_save_all(it.trace, bad, NULL, NULL), words);
}

static void null_pointers(Handles it) {
    const char *words = "null pointer";
    refuses_text(it, NULL, words);
    MISUSE(whyslow_recorder_new(WHYSLOW_CLOCK_CYCLES, 0, NULL), words);
    MISUSE(whyslow_checkpoint_new(it.trace, NULL), words);
    MISUSE(whyslow_declare_machine(it.trace, &a_core, NULL), words);
    MISUSE(whyslow_declare_pipe(it.trace, it.core, "a", NULL), words);
    MISUSE(whyslow_declare_thread(it.trace, it.core, "a", NULL), words);
    MISUSE(whyslow_declare_lane(it.trace, it.core, 5, "a", WHYSLOW_LANE_PIPE, NULL), words);
    MISUSE(whyslow_declare_queue(it.trace, it.core, "a", NULL), words);
    MISUSE(whyslow_declare_ready_queue(it.trace, "a", NULL), words);
    MISUSE(whyslow_declare_cache(it.trace, it.core, "a", NULL), words);
    MISUSE(whyslow_begin_task(it.trace, it.core, NULL, 1, NULL), words);
    MISUSE(whyslow_add_task(it.trace, it.core, NULL, 1, 2, NULL), words);
    MISUSE(whyslow_write(it.trace, WHYSLOW_EXPORT_CHROME, NULL, NULL, NULL), words);
    MISUSE(whyslow_declare_machine(it.trace, NULL, &it.core), words);
}

static void bad_values(Handles it) {
    Handles out;
    refuses_text(it, "1 caf\xe9", "not UTF-8");
    MISUSE(whyslow_recorder_new(0, 0, &out.trace), "0 is no clock");
    MISUSE(whyslow_recorder_new(WHYSLOW_CLOCK_NANOSECONDS, 5, &out.trace), "hertz");
    MISUSE(whyslow_declare_lane(it.trace, it.core, 5, "a", 9, &out.pipe), "9 is no kind of lane");
    MISUSE(whyslow_save(it.trace, 99, "never.json", NULL, NULL), "99 is no export");
    MISUSE(whyslow_end(it.trace, it.core.lane, 1, NULL), "no span is open");
    MISUSE(whyslow_end(it.trace, it.pipe, 9, NULL), "cannot end at 9");
    MISUSE(whyslow_push(it.trace, it.queue, UINT64_MAX), "past the limit");

    const char *causes[] = {"size is 0", "size is 999", "is no", "not UTF-8"};
    const whyslow_machine_options machines[] = {
        {.size = 0},
        {.size = 999},
        {.size = sizeof a_core},
        {.size = sizeof a_core, .kind = WHYSLOW_MACHINE_HUB, .name = "\xff"}};
    const whyslow_span_options spans[] = {{.size = 0},
                                          {.size = 999},
                                          {.size = sizeof *spans, .flags = 2},
                                          {.size = sizeof *spans, .hint = "\xff"}};
    const whyslow_task_options tasks[] = {{.size = 0},
                                          {.size = 999},
                                          {.size = sizeof a_task, .flags = 8},
                                          {.size = sizeof a_task, .label = "\xff"}};
    for (int at = 0; at < 4; at++) {
        MISUSE(whyslow_declare_machine(it.trace, &machines[at], &out.core), causes[at]);
        MISUSE(whyslow_begin(it.trace, it.pipe, "a", &spans[at], 1, NULL), causes[at]);
        MISUSE(whyslow_begin_task(it.trace, it.core, &tasks[at], 1, NULL), causes[at]);
    }

    static char long_name[2 << 20];
    memset(long_name, 'a', sizeof long_name - 1);
    FAILS(whyslow_begin(it.trace, it.pipe, long_name, NULL, 1, NULL), WHYSLOW_ERROR_LIMIT, "1 MiB");
    long_name[9000] = 0;
    MISUSE(whyslow_add_tile(it.trace, it.pipe, long_name, NULL, 1, 2, NULL), "the tile operation");
    EXPECT(strlen(whyslow_message()) == 4095);
}

static int32_t refuse(void *calls, const char *bytes, size_t length) {
    EXPECT(bytes != NULL && length > 0);
    ++*(int *)calls;
    return 7;
}

static int32_t reenter(void *trace, const char *bytes, size_t length) {
    MISUSE(whyslow_rollback(*(whyslow_recorder *)trace, 0), "a sink cannot");
    MISUSE(whyslow_recorder_free(*(whyslow_recorder *)trace), "a sink cannot");
    return bytes == NULL || length == 0;
}

static void free_it(void *trace, const whyslow_diagnostic *note) {
    if (strcmp(note->code, "open_spans") == 0) OK(whyslow_recorder_free(*(whyslow_recorder *)trace));
    EXPECT(note->size == sizeof *note && strlen(note->message) > 0);
}

static void failed_exports(void) {
    Handles it = make();
    int calls = 0;
    FAILS(whyslow_write(it.trace, WHYSLOW_EXPORT_CHROME, refuse, NULL, &calls), WHYSLOW_ERROR_IO,
          "returned 7");
    EXPECT(calls == 1);
    FAILS(whyslow_save(it.trace, WHYSLOW_EXPORT_CHROME, "no/such.json", NULL, NULL), WHYSLOW_ERROR_IO,
          "no/such.json");

    const whyslow_task_options rival = {.size = sizeof rival, .key.id = 2};
    OK(whyslow_add_task(it.trace, it.core, &a_task, 0, 9, NULL));
    OK(whyslow_add_task(it.trace, it.core, &rival, 5, 20, NULL));
    FAILS(whyslow_save(it.trace, WHYSLOW_EXPORT_CALENDAR, "never.json", NULL, NULL), WHYSLOW_ERROR_DATA,
          "overlap");
    EXPECT(remove("never.json") != 0);

    OK(whyslow_write(it.trace, WHYSLOW_EXPORT_CHROME, reenter, free_it, &it.trace));
    MISUSE(whyslow_rollback(it.trace, 0), "was freed");
}

int main(void) {
    EXPECT(strcmp(whyslow_message(), "") == 0 && strcmp(whyslow_version(), PACKAGE_VERSION) == 0);
    const Handles it = make();
    const uint64_t before = checksum(it.trace);
    bad_handles(it);
    null_pointers(it);
    bad_values(it);
    EXPECT(checksum(it.trace) == before);
    OK(whyslow_end(it.trace, it.pipe, 20, NULL));
    EXPECT(checksum(it.trace) != before);
    OK(whyslow_recorder_free(it.trace));
    rolled_back_handles();
    failed_exports();
}
