// The twin of every_call.rs.

#include <inttypes.h>

#include "expect.h"

#define MACHINE(...) (&(whyslow_machine_options){.size = sizeof(whyslow_machine_options), __VA_ARGS__})
#define SPAN(...) (&(whyslow_span_options){.size = sizeof(whyslow_span_options), __VA_ARGS__})
#define TASK(...) (&(whyslow_task_options){.size = sizeof(whyslow_task_options), __VA_ARGS__})

static void record(whyslow_recorder trace) {
    whyslow_machine core, hub, scheduler, other;
    OK(whyslow_declare_machine(
        trace, MACHINE(.kind = WHYSLOW_MACHINE_CORE, .core_type = "AIC", .index = 3, .name = "größer \"3\""),
        &core));
    OK(whyslow_declare_machine(trace, MACHINE(.kind = WHYSLOW_MACHINE_HUB, .index = 4), &hub));
    OK(whyslow_declare_machine(trace, MACHINE(.kind = WHYSLOW_MACHINE_SCHEDULER, .index = 5, .pid = 77),
                               &scheduler));
    const whyslow_machine_kind kinds[] = {WHYSLOW_MACHINE_DEVICE, WHYSLOW_MACHINE_PIPE,
                                          WHYSLOW_MACHINE_CACHE};
    for (uint32_t at = 0; at < 3; at++) {
        OK(whyslow_declare_machine(trace, MACHINE(.kind = kinds[at], .index = 6 + at), &other));
        OK(whyslow_add_span(trace, other.lane, "idle", NULL, 1, 2, NULL));
    }
    whyslow_lane cube, placer, copy, buffers;
    OK(whyslow_declare_pipe(trace, core, "cube", &cube));
    OK(whyslow_declare_thread(trace, scheduler, "placer", &placer));
    OK(whyslow_declare_lane(trace, core, 9, "copy", WHYSLOW_LANE_PIPE, &copy));
    OK(whyslow_declare_lane(trace, core, 10, "buffers", WHYSLOW_LANE_THREAD, &buffers));

    whyslow_span boot, ended, held;
    bool known, unknown;
    const uint32_t both = WHYSLOW_TASK_HAS_SUBGRAPH | WHYSLOW_TASK_HAS_HASH;
    OK(whyslow_add_span(trace, placer, "boot", SPAN(.hint = "cold", .flags = WHYSLOW_SPAN_SETUP), 0, 5,
                        &boot));
    OK(whyslow_add_task(trace, core,
                        TASK(.key.id = 1, .label = "load", .flags = both, .subgraph = -2, .hash = 99), 10, 20,
                        NULL));
    OK(whyslow_add_task(trace, hub, TASK(.key.id = 2), 20, 20, NULL));
    OK(whyslow_add_task(trace, core, TASK(.key.id = 3, .flags = WHYSLOW_TASK_VIRTUAL), 21, 21, NULL));
    OK(whyslow_begin_task(trace, core, TASK(.key = {.id = 4, .sequence = 6}), 30, NULL));
    OK(whyslow_add_tile(trace, cube, "1 matmul", SPAN(.hint = "a, b"), 31, 35, NULL));
    OK(whyslow_add_tile(trace, copy, "2 store", NULL, 36, 39, NULL));
    OK(whyslow_add_tile_flow(trace, core, 1, 2, &known));
    OK(whyslow_add_tile_flow(trace, core, 1, 7, &unknown));
    printf("%d %d\n", known, unknown);
    OK(whyslow_end(trace, core.lane, 40, &ended));
    OK(whyslow_begin(trace, buffers, "held", SPAN(.hint = "4 KiB"), 32, &held));
    OK(whyslow_end_span(trace, held, 38));
    OK(whyslow_add_flow(trace, "wake", boot, ended));
    const whyslow_task_key first = {.id = 1}, second = {.id = 2}, last = {.id = 4, .sequence = 6};
    OK(whyslow_add_task_flow(trace, first, second));
    OK(whyslow_add_task_flow(trace, second, last));

    whyslow_queue inbox, ready;
    whyslow_cache l1;
    OK(whyslow_set_window(trace, 10));
    OK(whyslow_declare_queue(trace, core, "inbox", &inbox));
    OK(whyslow_declare_ready_queue(trace, "ready", &ready));
    OK(whyslow_declare_cache(trace, core, "L1", &l1));
    OK(whyslow_push(trace, inbox, 3));
    OK(whyslow_pop(trace, inbox, 14));
    OK(whyslow_push(trace, ready, 4));
    OK(whyslow_hit(trace, l1, 11));
    OK(whyslow_miss(trace, l1, 22));

    whyslow_checkpoint mark;
    OK(whyslow_checkpoint_new(trace, &mark));
    OK(whyslow_add_span(trace, cube, "trial", NULL, 0, 9, NULL));
    OK(whyslow_rollback_to(trace, mark));
    OK(whyslow_checkpoint_free(trace, mark));
    OK(whyslow_add_span(trace, cube, "cut", NULL, 45, 60, NULL));
    OK(whyslow_begin(trace, placer, "open", NULL, 46, NULL));
    OK(whyslow_rollback(trace, 50));
}

static int32_t print(void *file, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, file) != length;
}

static void tell(void *file, const whyslow_diagnostic *note) {
    const char *severity = note->severity == WHYSLOW_SEVERITY_NOTE ? "Note" : "Warning";
    fprintf(file, "%s %s %" PRIu64 " %s\n", severity, note->code, note->count, note->message);
}

int main(void) {
    const whyslow_export formats[] = {WHYSLOW_EXPORT_CHROME, WHYSLOW_EXPORT_CHROME_RAW,
                                      WHYSLOW_EXPORT_FTRACE, WHYSLOW_EXPORT_TASKS,
                                      WHYSLOW_EXPORT_PIPES,  WHYSLOW_EXPORT_CALENDAR};
    whyslow_recorder traces[3];
    OK(whyslow_recorder_new(WHYSLOW_CLOCK_CYCLES, 2000000000, &traces[0]));
    OK(whyslow_recorder_new(WHYSLOW_CLOCK_CYCLES, 0, &traces[1]));
    OK(whyslow_recorder_new(WHYSLOW_CLOCK_NANOSECONDS, 0, &traces[2]));
    for (int at = 0; at < 3; at++) {
        record(traces[at]);
        for (int format = 0; format < 6; format++)
            OK(whyslow_write(traces[at], formats[format], print, tell, stdout));
        OK(whyslow_recorder_free(traces[at]));
    }
}
