// The trace recorder of whyslow, for C99 and later. For C++, see whyslow.hpp.
//
// Errors    Every call returns a status, and whyslow_message() says why one failed. A call that fails records
//           nothing and zeroes its `out`, and the recorder stays usable.
// Handles   They are plain values, and a zeroed one is null. One that is null, freed, rolled back or another
//           recorder's is an error.
// Pointers  A pointer that is null where it may not be is an error. Any other must point to what its type
//           says. None is kept after the call.
// Threads   Any call may be made from any thread at any time, even whyslow_recorder_free(). Calls on one
//           recorder take turns, and different recorders do not wait for each other. A lane has one stack of
//           open spans, so give each thread its own lanes. No call may be made from a signal handler, and a
//           callback must return: it may not throw or longjmp.
// Versions  Later versions only add functions, constants, and fields at the end of structs that start with
//           `size`. Set that to the struct's sizeof, and zero the fields that you do not use.

#ifndef WHYSLOW_H
#define WHYSLOW_H

// Generated from the Rust source by `WHYSLOW_UPDATE=1 cargo test --package whyslow-c`. Do not edit.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Flag: the span is start-up of the simulator. It is shown, but not counted as work.
#define WHYSLOW_SPAN_SETUP 1

// Flag: the task joins edges of the graph, and does no work.
#define WHYSLOW_TASK_VIRTUAL 1

// Flag: the task's `subgraph` is set.
#define WHYSLOW_TASK_HAS_SUBGRAPH 2

// Flag: the task's `hash` is set.
#define WHYSLOW_TASK_HAS_HASH 4

// The outcome of a call. Later versions may add errors.
typedef int32_t whyslow_status;

// A recording, from whyslow_recorder_new().
typedef struct {
    uint64_t opaque;
} whyslow_recorder;

// A row of spans on a machine. Viewers show it as a thread.
typedef struct {
    uint64_t opaque;
} whyslow_lane;

// A part of the simulated machine. Viewers show it as a process.
typedef struct {
    uint64_t opaque;
    // Its own lane, where a core's tasks go.
    whyslow_lane lane;
} whyslow_machine;

// UTF-8 that ends in a zero byte.
typedef const char *whyslow_text;

// A declared queue.
typedef struct {
    uint64_t opaque;
} whyslow_queue;

// A declared cache.
typedef struct {
    uint64_t opaque;
} whyslow_cache;

// A format in which a recording can be written.
typedef uint32_t whyslow_export;

// Takes the next `length` bytes of an export, and returns 0. Any other value stops the export.
typedef int32_t (*whyslow_sink)(void *context, const char *bytes, size_t length);

// How much a diagnostic matters.
typedef uint32_t whyslow_severity;

// Something amiss in a recording, or that a format cannot hold.
typedef struct {
    uint32_t size;
    whyslow_severity severity;
    // How often it happened.
    uint64_t count;
    // A stable name for the cause, such as "open_spans".
    const char *code;
    // The cause and its effect, for people.
    const char *message;
} whyslow_diagnostic;

// Is called for each diagnostic after an export, on the same thread. `diagnostic` lasts until it returns.
typedef void (*whyslow_listener)(void *context, const whyslow_diagnostic *diagnostic);

// What a machine is.
typedef uint32_t whyslow_machine_kind;

// Describes a machine.
typedef struct {
    uint32_t size;
    whyslow_machine_kind kind;
    uint32_t index;
    // Its process id, or 0 for one made of its kind and index.
    uint32_t pid;
    // The type of a core, such as "matrix". Other kinds ignore it.
    whyslow_text core_type;
    // Its name, or null for one made of its kind and index.
    whyslow_text name;
} whyslow_machine_options;

// What a lane is.
typedef uint32_t whyslow_lane_kind;

// What the times that a recorder is given count.
typedef uint32_t whyslow_clock;

// A point in the sequence of calls, to roll back to.
typedef struct {
    uint64_t opaque[2];
} whyslow_checkpoint;

// What a span may have besides its name.
typedef struct {
    uint32_t size;
    // WHYSLOW_SPAN_ flags.
    uint32_t flags;
    // Free text that viewers show when the span is selected, or null.
    whyslow_text hint;
} whyslow_span_options;

// A recorded span or task. It is stale once a rollback has dropped that.
typedef struct {
    uint64_t opaque[2];
} whyslow_span;

// What tells a task from all others.
typedef struct {
    // The number of its batch.
    uint64_t sequence;
    // Unique within its batch.
    uint64_t id;
} whyslow_task_key;

// Describes a node of the task graph.
typedef struct {
    uint32_t size;
    // WHYSLOW_TASK_ flags.
    uint32_t flags;
    whyslow_task_key key;
    // What people call it, or null. Tasks with one label are grouped in results.
    whyslow_text label;
    // The number of the function that it runs.
    int64_t subgraph;
    // The hash of that function, by which a calendar names it.
    uint64_t hash;
} whyslow_task_options;

// Worth knowing. The figures are whole.
#define WHYSLOW_SEVERITY_NOTE 1

// Data was lost or repaired, so figures may be off.
#define WHYSLOW_SEVERITY_WARNING 2

// Cycles.
#define WHYSLOW_CLOCK_CYCLES 1

// Nanoseconds.
#define WHYSLOW_CLOCK_NANOSECONDS 2

// A core, which runs tasks. No two may have one index, whatever their types.
#define WHYSLOW_MACHINE_CORE 1

// The pseudo-core whose tasks are all virtual. It is not counted as a core.
#define WHYSLOW_MACHINE_HUB 2

// The device as a whole.
#define WHYSLOW_MACHINE_DEVICE 3

// A processor that places tasks on cores.
#define WHYSLOW_MACHINE_SCHEDULER 4

// A pipe that is modelled apart from its core, with queues of its own.
#define WHYSLOW_MACHINE_PIPE 5

// A cache or memory that several machines share.
#define WHYSLOW_MACHINE_CACHE 6

// A scheduler's thread, a buffer allocator, or anything else that is only shown.
#define WHYSLOW_LANE_THREAD 1

// A work pipe of a core, whose utilisation is measured.
#define WHYSLOW_LANE_PIPE 2

// Chrome Trace Event JSON, for Perfetto. It holds the most.
#define WHYSLOW_EXPORT_CHROME 1

// The same, with a begin and an end event for each span.
#define WHYSLOW_EXPORT_CHROME_RAW 2

// ftrace text, as Linux writes it.
#define WHYSLOW_EXPORT_FTRACE 3

// The tasks of each core, as JSON.
#define WHYSLOW_EXPORT_TASKS 4

// The operations of each core's pipes, as JSON.
#define WHYSLOW_EXPORT_PIPES 5

// The order of the tasks as a static schedule, in JSON.
#define WHYSLOW_EXPORT_CALENDAR 6

// The call did its job.
#define WHYSLOW_OK 0

// The call is wrong: a null pointer, a bad handle, text that is not UTF-8, an end without a begin.
#define WHYSLOW_ERROR_USAGE 1

// A file or a sink could not be written.
#define WHYSLOW_ERROR_IO 2

// A name is too long, or there are too many spans.
#define WHYSLOW_ERROR_LIMIT 3

// The recording cannot be put in this format.
#define WHYSLOW_ERROR_DATA 4

// A bug in whyslow. The recorder can only be freed.
#define WHYSLOW_ERROR_INTERNAL 5

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Sets the length of the windows in which counters are sampled at export. The default is 100.
whyslow_status whyslow_set_window(whyslow_recorder recorder, uint64_t length);

// Finds or declares the queue of `machine` with this name. Exports sample its depth once per window.
whyslow_status whyslow_declare_queue(whyslow_recorder recorder,
                                     whyslow_machine machine,
                                     whyslow_text name,
                                     whyslow_queue *out);

// Finds or declares the queue of ready tasks with this name. Exports show its every change.
whyslow_status whyslow_declare_ready_queue(whyslow_recorder recorder, whyslow_text name, whyslow_queue *out);

// Finds or declares the cache of `machine` with this name.
whyslow_status whyslow_declare_cache(whyslow_recorder recorder,
                                     whyslow_machine machine,
                                     whyslow_text name,
                                     whyslow_cache *out);

// Counts an item entering `queue`.
whyslow_status whyslow_push(whyslow_recorder recorder, whyslow_queue queue, uint64_t time);

// Counts an item leaving `queue`. Exports warn if its depth falls below zero.
whyslow_status whyslow_pop(whyslow_recorder recorder, whyslow_queue queue, uint64_t time);

// Counts an access that `cache` served.
whyslow_status whyslow_hit(whyslow_recorder recorder, whyslow_cache cache, uint64_t time);

// Counts an access that `cache` could not serve.
whyslow_status whyslow_miss(whyslow_recorder recorder, whyslow_cache cache, uint64_t time);

// Streams one export to `sink`, which runs on this thread. Its calls to this recorder are errors, as are
// those to one that another thread is using. `listener` may be null. Both get `context`.
whyslow_status whyslow_write(whyslow_recorder recorder,
                             whyslow_export format,
                             whyslow_sink sink,
                             whyslow_listener listener,
                             void *context);

// Writes one export to a file, whole or not at all. `listener` may be null, and gets `context`.
whyslow_status whyslow_save(whyslow_recorder recorder,
                            whyslow_export format,
                            whyslow_text path,
                            whyslow_listener listener,
                            void *context);

// Writes five exports into `folder`, which is made if need be. `whyslow FOLDER` reads them as one run.
// `listener` may be null, and gets `context`.
whyslow_status whyslow_save_all(whyslow_recorder recorder,
                                whyslow_text folder,
                                whyslow_listener listener,
                                void *context);

// Declares a machine. Declaring its process id again renames it and forgets its tile operations.
whyslow_status whyslow_declare_machine(whyslow_recorder recorder,
                                       const whyslow_machine_options *options,
                                       whyslow_machine *out);

// Finds or declares the work pipe of `core` with this name.
whyslow_status whyslow_declare_pipe(whyslow_recorder recorder,
                                    whyslow_machine core,
                                    whyslow_text name,
                                    whyslow_lane *out);

// Finds or declares the thread of `machine` with this name.
whyslow_status whyslow_declare_thread(whyslow_recorder recorder,
                                      whyslow_machine machine,
                                      whyslow_text name,
                                      whyslow_lane *out);

// Declares the lane with the thread id `tid`, or replaces its name and kind. Thread 1 is the machine's own.
whyslow_status whyslow_declare_lane(whyslow_recorder recorder,
                                    whyslow_machine machine,
                                    uint32_t tid,
                                    whyslow_text name,
                                    whyslow_lane_kind kind,
                                    whyslow_lane *out);

// Why this thread's latest failed call failed, or "". It lasts until another fails or the thread ends,
// and is cut at 4095 bytes.
const char *whyslow_message(void);

// The version of the library, such as "0.1.0".
const char *whyslow_version(void);

// Makes an empty recording. `hertz` is the number of cycles in a second, or 0 for no stated rate.
whyslow_status whyslow_recorder_new(whyslow_clock clock, uint64_t hertz, whyslow_recorder *out);

// Frees a recording with its checkpoints, and makes all its handles stale. It saves nothing.
whyslow_status whyslow_recorder_free(whyslow_recorder recorder);

// Forgets what happened after `time`. Later spans go, with their flows, and so do later counts. A span that
// ended later is open again or, if it was recorded whole, cut at `time`. Declarations stay.
whyslow_status whyslow_rollback(whyslow_recorder recorder, uint64_t time);

// Marks the present state, for any number of calls to whyslow_rollback_to().
whyslow_status whyslow_checkpoint_new(whyslow_recorder recorder, whyslow_checkpoint *out);

// Frees a checkpoint before its recorder does.
whyslow_status whyslow_checkpoint_free(whyslow_recorder recorder, whyslow_checkpoint checkpoint);

// Forgets every call since `checkpoint`, by any thread and whatever its time, apart from declarations.
// It is an error if another rollback went back past the checkpoint.
whyslow_status whyslow_rollback_to(whyslow_recorder recorder, whyslow_checkpoint checkpoint);

// Opens a span on `lane`, inside any that are open there. `options` and `out` may be null.
whyslow_status whyslow_begin(whyslow_recorder recorder,
                             whyslow_lane lane,
                             whyslow_text name,
                             const whyslow_span_options *options,
                             uint64_t time,
                             whyslow_span *out);

// Closes the newest open span or task of `lane`. `out` may be null.
whyslow_status whyslow_end(whyslow_recorder recorder, whyslow_lane lane, uint64_t time, whyslow_span *out);

// Closes `span`. It is an error, and closes nothing, if that is not the newest open span of its lane.
whyslow_status whyslow_end_span(whyslow_recorder recorder, whyslow_span span, uint64_t time);

// Records a whole span, whatever is open on `lane`. `options` and `out` may be null.
whyslow_status whyslow_add_span(whyslow_recorder recorder,
                                whyslow_lane lane,
                                whyslow_text name,
                                const whyslow_span_options *options,
                                uint64_t start,
                                uint64_t end,
                                whyslow_span *out);

// Starts a task with a new key on `core`, which must not be running another. whyslow_end() on `core.lane`
// ends it. `out` may be null.
whyslow_status whyslow_begin_task(whyslow_recorder recorder,
                                  whyslow_machine core,
                                  const whyslow_task_options *options,
                                  uint64_t time,
                                  whyslow_span *out);

// Records a whole task with a new key on `core`. `out` may be null.
whyslow_status whyslow_add_task(whyslow_recorder recorder,
                                whyslow_machine core,
                                const whyslow_task_options *options,
                                uint64_t start,
                                uint64_t end,
                                whyslow_span *out);

// Records a whole tile operation. Its name starts with its number and then its opcode, as in
// "12 matmul a, b". `options` and `out` may be null.
whyslow_status whyslow_add_tile(whyslow_recorder recorder,
                                whyslow_lane pipe,
                                whyslow_text name,
                                const whyslow_span_options *options,
                                uint64_t start,
                                uint64_t end,
                                whyslow_span *out);

// Draws an arrow from the end of one span to the start of another.
whyslow_status whyslow_add_flow(whyslow_recorder recorder,
                                whyslow_text name,
                                whyslow_span from,
                                whyslow_span to);

// Adds an edge to the task graph: `to` needs `from`. Both must have begun.
whyslow_status whyslow_add_task_flow(whyslow_recorder recorder, whyslow_task_key from, whyslow_task_key to);

// Draws an arrow between the newest tile operations of `core` with these numbers, until its task ends. If
// one is unknown, the flow is skipped and counted. `out`, which may be null, says whether it was drawn.
whyslow_status whyslow_add_tile_flow(whyslow_recorder recorder,
                                     whyslow_machine core,
                                     uint64_t from,
                                     uint64_t to,
                                     bool *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WHYSLOW_H */
