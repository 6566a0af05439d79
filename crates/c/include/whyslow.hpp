// The trace recorder of whyslow, for C++11 and later. Each member of Recorder calls the like-named function
// of whyslow.h, which describes it, and throws whyslow::Error if that fails.
//
// Threads: a Recorder may be used from any number of threads at once, but not while it is moved or destroyed.
// Handles, scopes and checkpoints may pass between threads, and may outlive their recorder.

#ifndef WHYSLOW_HPP
#define WHYSLOW_HPP

#include <cstdint>
#include <exception>
#include <ostream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "whyslow.h"

namespace whyslow {

using Time = std::uint64_t;

class Error : public std::runtime_error {
public:
    Error(whyslow_status status, const char *message) : std::runtime_error(message), status_(status) {}
    // One of the WHYSLOW_ERROR_ constants.
    whyslow_status status() const noexcept { return status_; }

private:
    whyslow_status status_;
};

// A string argument, up to its first zero byte: a C string, a std::string, or what converts to one.
class Text {
public:
    Text(const char *text = nullptr) : borrowed_(text) {}
    Text(std::nullptr_t) {}
    Text(const std::string &text) : borrowed_(text.c_str()) {}
    template <class T, class = typename std::enable_if<std::is_class<T>::value &&
                                                       std::is_constructible<std::string, T>::value>::type>
    Text(const T &text) : copy_(text), is_copy_(true) {}

    const char *c_str() const noexcept { return is_copy_ ? copy_.c_str() : borrowed_; }
    // The same text, which no longer depends on the argument.
    Text kept() const {
        Text text;
        text.is_copy_ = c_str() != nullptr;
        text.copy_ = text.is_copy_ ? c_str() : "";
        return text;
    }

private:
    const char *borrowed_ = nullptr;
    std::string copy_;
    bool is_copy_ = false;
};

class Recorder;
template <class Now> class Scope;

namespace detail {

inline void check(whyslow_status status) {
    if (status != WHYSLOW_OK) throw Error(status, whyslow_message());
}

// Most spans have no options, and the library then need not check any.
inline const whyslow_span_options *unless_empty(const whyslow_span_options &options) noexcept {
    return options.flags == 0 && options.hint == nullptr ? nullptr : &options;
}

template <class Raw> class Handle {
    friend class whyslow::Recorder;
    template <class Now> friend class whyslow::Scope;
    Raw raw_{};
};

// A handle that is null once it has been moved from.
template <class Raw> struct Unique {
    Raw raw{};
    Unique() = default;
    Unique(Unique &&other) noexcept : raw(other.raw) { other.raw = Raw{}; }
    Unique &operator=(Unique &&other) noexcept {
        std::swap(raw, other.raw);
        return *this;
    }
    explicit operator bool() const noexcept { return raw.opaque != 0; }
};

template <class Now> auto read(Now &now) -> decltype(static_cast<Time>(now())) {
    return static_cast<Time>(now());
}

template <class Count> Time read(const Count *now) {
    if (now == nullptr) throw Error(WHYSLOW_ERROR_USAGE, "the scope's clock is a null pointer");
    return static_cast<Time>(*now);
}

} // namespace detail

// Handles are small values. One that is default-constructed is null.
class Lane : public detail::Handle<whyslow_lane> {};
class Queue : public detail::Handle<whyslow_queue> {};
class Cache : public detail::Handle<whyslow_cache> {};
class SpanId : public detail::Handle<whyslow_span> {};

// A declared machine. It also stands for its own lane, where a core's tasks go.
class MachineId : public Lane {
    friend class Recorder;
    whyslow_machine machine_{};
};

class Clock {
public:
    static Clock hertz(std::uint64_t rate) { return {WHYSLOW_CLOCK_CYCLES, rate}; }
    static Clock cycles() { return {WHYSLOW_CLOCK_CYCLES, 0}; }
    static Clock nanoseconds() { return {WHYSLOW_CLOCK_NANOSECONDS, 0}; }

private:
    friend class Recorder;
    Clock(whyslow_clock kind, std::uint64_t rate) : kind_(kind), rate_(rate) {}
    whyslow_clock kind_;
    std::uint64_t rate_;
};

class Machine {
public:
    static Machine core(const Text &type, std::uint32_t index) { return {WHYSLOW_MACHINE_CORE, index, type}; }
    static Machine hub(std::uint32_t index) { return {WHYSLOW_MACHINE_HUB, index}; }
    static Machine device(std::uint32_t index) { return {WHYSLOW_MACHINE_DEVICE, index}; }
    static Machine scheduler(std::uint32_t index) { return {WHYSLOW_MACHINE_SCHEDULER, index}; }
    static Machine pipe(std::uint32_t index) { return {WHYSLOW_MACHINE_PIPE, index}; }
    static Machine cache(std::uint32_t index) { return {WHYSLOW_MACHINE_CACHE, index}; }

    Machine &named(const Text &name) {
        name_ = name.kept();
        return *this;
    }
    Machine &pid(std::uint32_t id) {
        pid_ = id;
        return *this;
    }

private:
    friend class Recorder;
    Machine(whyslow_machine_kind kind, std::uint32_t index, const Text &type = {})
        : kind_(kind), index_(index), type_(type.kept()) {}
    whyslow_machine_options raw() const {
        return {sizeof(whyslow_machine_options), kind_, index_, pid_, type_.c_str(), name_.c_str()};
    }
    whyslow_machine_kind kind_;
    std::uint32_t index_, pid_ = 0;
    Text type_, name_;
};

class SpanOptions {
public:
    SpanOptions &hint(const Text &text) {
        hint_ = text.kept();
        return *this;
    }
    SpanOptions &setup() {
        flags_ |= WHYSLOW_SPAN_SETUP;
        return *this;
    }

private:
    friend class Recorder;
    whyslow_span_options raw() const { return {sizeof(whyslow_span_options), flags_, hint_.c_str()}; }
    std::uint32_t flags_ = 0;
    Text hint_;
};

// Names a task: by its id in batch 0, or as {sequence, id}.
class TaskKey {
public:
    TaskKey(std::uint64_t id) : raw_{0, id} {}
    TaskKey(std::uint64_t sequence, std::uint64_t id) : raw_{sequence, id} {}

private:
    friend class Recorder;
    whyslow_task_key raw_;
};

class Task {
public:
    explicit Task(std::uint64_t id) : raw_{sizeof(whyslow_task_options), 0, {0, id}, nullptr, 0, 0} {}

    Task &sequence(std::uint64_t number) {
        raw_.key.sequence = number;
        return *this;
    }
    Task &label(const Text &text) {
        label_ = text.kept();
        return *this;
    }
    Task &subgraph(std::int64_t number) {
        raw_.subgraph = number;
        return with(WHYSLOW_TASK_HAS_SUBGRAPH);
    }
    Task &hash(std::uint64_t value) {
        raw_.hash = value;
        return with(WHYSLOW_TASK_HAS_HASH);
    }
    Task &virtual_join() { return with(WHYSLOW_TASK_VIRTUAL); }

private:
    friend class Recorder;
    Task &with(std::uint32_t flag) {
        raw_.flags |= flag;
        return *this;
    }
    whyslow_task_options raw() const {
        whyslow_task_options options = raw_;
        options.label = label_.c_str();
        return options;
    }
    whyslow_task_options raw_;
    Text label_;
};

enum class LaneKind : whyslow_lane_kind { Thread = WHYSLOW_LANE_THREAD, Pipe = WHYSLOW_LANE_PIPE };

enum class Export : whyslow_export {
    Chrome = WHYSLOW_EXPORT_CHROME,
    ChromeRaw = WHYSLOW_EXPORT_CHROME_RAW,
    Ftrace = WHYSLOW_EXPORT_FTRACE,
    Tasks = WHYSLOW_EXPORT_TASKS,
    Pipes = WHYSLOW_EXPORT_PIPES,
    Calendar = WHYSLOW_EXPORT_CALENDAR,
};

enum class Severity : whyslow_severity { Note = WHYSLOW_SEVERITY_NOTE, Warning = WHYSLOW_SEVERITY_WARNING };

struct Diagnostic {
    Severity severity;
    std::uint64_t count;
    std::string code, message;
};

// A point to roll back to. It can be moved, but not copied.
class Checkpoint {
public:
    Checkpoint() = default;
    Checkpoint(Checkpoint &&) = default;
    Checkpoint &operator=(Checkpoint other) noexcept {
        recorder_ = std::move(other.recorder_);
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Checkpoint() {
        if (recorder_) whyslow_checkpoint_free(recorder_.raw, raw_);
    }

private:
    friend class Recorder;
    detail::Unique<whyslow_recorder> recorder_;
    whyslow_checkpoint raw_{};
};

// Ends its span when it is destroyed, at the time that its clock then gives. It never ends another span.
template <class Now> class Scope {
public:
    Scope(Scope &&) = default; // NOLINT(performance-noexcept-move-constructor): it is, if the clock's is
    // Cannot throw. A span that it fails to end stays open, and exports warn of that.
    ~Scope() {
        try {
            if (recorder_) whyslow_end_span(recorder_.raw, id_.raw_, detail::read(now_));
        } catch (...) { // NOLINT(bugprone-empty-catch): the clock threw
        }
    }

    // Ends the span now, or throws.
    void end() {
        if (!recorder_) throw Error(WHYSLOW_ERROR_USAGE, "the scope has ended, or was moved from");
        detail::check(whyslow_end_span(recorder_.raw, id_.raw_, detail::read(now_)));
        recorder_.raw = whyslow_recorder{};
    }
    SpanId id() const noexcept { return id_; }

private:
    friend class Recorder;
    explicit Scope(Now now) : now_(std::move(now)) {}
    Now now_;
    detail::Unique<whyslow_recorder> recorder_;
    SpanId id_;
};

#if __cplusplus >= 201703L
#define WHYSLOW_KEEP [[nodiscard]]
#else
#define WHYSLOW_KEEP
#endif

// A recording. It can be moved, but not copied. Destroying it saves nothing.
class Recorder {
public:
    explicit Recorder(Clock clock) {
        detail::check(whyslow_recorder_new(clock.kind_, clock.rate_, &own_.raw));
    }
    Recorder(Recorder &&) = default;
    Recorder &operator=(Recorder other) noexcept {
        own_ = std::move(other.own_);
        return *this;
    }
    ~Recorder() {
        if (own_) whyslow_recorder_free(own_.raw);
    }

    MachineId machine(const Machine &described) {
        const auto options = described.raw();
        MachineId id;
        call(whyslow_declare_machine, &options, &id.machine_);
        id.raw_ = id.machine_.lane;
        return id;
    }
    Lane pipe(MachineId core, const Text &name) {
        return make<Lane>(whyslow_declare_pipe, core.machine_, name.c_str());
    }
    Lane thread(MachineId owner, const Text &name) {
        return make<Lane>(whyslow_declare_thread, owner.machine_, name.c_str());
    }
    Lane lane(MachineId owner, std::uint32_t tid, const Text &name, LaneKind kind) {
        const auto raw = static_cast<whyslow_lane_kind>(kind);
        return make<Lane>(whyslow_declare_lane, owner.machine_, tid, name.c_str(), raw);
    }

    // A span from now until the scope is destroyed. `now` points to the simulator's cycle count, or is a
    // function that returns it, and must outlive the scope.
    template <class Now>
    WHYSLOW_KEEP Scope<Now> scope(Lane on, const Text &name, Now now, const SpanOptions &options = {}) {
        Scope<Now> guard(std::move(now));
        arm(guard, begin(on, name, detail::read(guard.now_), options));
        return guard;
    }
    // The same for a task.
    template <class Now> WHYSLOW_KEEP Scope<Now> scope(MachineId core, const Task &described, Now now) {
        Scope<Now> guard(std::move(now));
        arm(guard, begin_task(core, described, detail::read(guard.now_)));
        return guard;
    }

    SpanId begin(Lane on, const Text &name, Time time, const SpanOptions &options = {}) {
        const auto raw = options.raw();
        return make<SpanId>(whyslow_begin, on.raw_, name.c_str(), detail::unless_empty(raw), time);
    }
    SpanId end(Lane on, Time time) { return make<SpanId>(whyslow_end, on.raw_, time); }
    void end_span(SpanId id, Time time) { call(whyslow_end_span, id.raw_, time); }
    SpanId span(Lane on, const Text &name, Time start, Time stop, const SpanOptions &options = {}) {
        const auto raw = options.raw();
        return make<SpanId>(whyslow_add_span, on.raw_, name.c_str(), detail::unless_empty(raw), start, stop);
    }
    SpanId begin_task(MachineId core, const Task &described, Time time) {
        const auto raw = described.raw();
        return make<SpanId>(whyslow_begin_task, core.machine_, &raw, time);
    }
    SpanId task(MachineId core, const Task &described, Time start, Time stop) {
        const auto raw = described.raw();
        return make<SpanId>(whyslow_add_task, core.machine_, &raw, start, stop);
    }
    SpanId tile(Lane on, const Text &name, Time start, Time stop, const SpanOptions &options = {}) {
        const auto raw = options.raw();
        return make<SpanId>(whyslow_add_tile, on.raw_, name.c_str(), detail::unless_empty(raw), start, stop);
    }

    void flow(const Text &name, SpanId from, SpanId to) {
        call(whyslow_add_flow, name.c_str(), from.raw_, to.raw_);
    }
    void task_flow(TaskKey from, TaskKey to) { call(whyslow_add_task_flow, from.raw_, to.raw_); }
    bool tile_flow(MachineId core, std::uint64_t from, std::uint64_t to) {
        bool is_drawn = false;
        call(whyslow_add_tile_flow, core.machine_, from, to, &is_drawn);
        return is_drawn;
    }

    Queue queue(MachineId owner, const Text &name) {
        return make<Queue>(whyslow_declare_queue, owner.machine_, name.c_str());
    }
    Queue ready_queue(const Text &name) { return make<Queue>(whyslow_declare_ready_queue, name.c_str()); }
    Cache cache(MachineId owner, const Text &name) {
        return make<Cache>(whyslow_declare_cache, owner.machine_, name.c_str());
    }
    void push(Queue to, Time time) { call(whyslow_push, to.raw_, time); }
    void pop(Queue from, Time time) { call(whyslow_pop, from.raw_, time); }
    void hit(Cache in, Time time) { call(whyslow_hit, in.raw_, time); }
    void miss(Cache in, Time time) { call(whyslow_miss, in.raw_, time); }
    void set_window(Time length) { call(whyslow_set_window, length); }

    void rollback(Time time) { call(whyslow_rollback, time); }
    WHYSLOW_KEEP Checkpoint checkpoint() {
        Checkpoint point;
        call(whyslow_checkpoint_new, &point.raw_);
        point.recorder_.raw = own_.raw;
        return point;
    }
    void rollback_to(const Checkpoint &point) {
        call(whyslow_rollback_to, point.recorder_ ? point.raw_ : whyslow_checkpoint{});
    }

    std::vector<Diagnostic> write(Export format, std::ostream &out) const {
        return Exporter{&out, {}, {}}.run(whyslow_write, own_.raw, static_cast<whyslow_export>(format),
                                          &Exporter::take);
    }
    std::vector<Diagnostic> save(Export format, const Text &path) const {
        return Exporter{}.run(whyslow_save, own_.raw, static_cast<whyslow_export>(format), path.c_str());
    }
    std::vector<Diagnostic> save_all(const Text &folder) const {
        return Exporter{}.run(whyslow_save_all, own_.raw, folder.c_str());
    }

private:
    // The callbacks of an export. An exception may not pass through the library, so it is carried around it.
    struct Exporter {
        std::ostream *out;
        std::vector<Diagnostic> diagnostics;
        std::exception_ptr thrown;

        template <class Function, class... Arguments>
        std::vector<Diagnostic> run(Function function, Arguments... arguments) {
            const whyslow_status status = function(arguments..., &Exporter::listen, this);
            if (thrown) std::rethrow_exception(thrown);
            detail::check(status);
            if (out != nullptr && !out->flush()) throw Error(WHYSLOW_ERROR_IO, "the stream failed");
            return std::move(diagnostics);
        }
        static std::int32_t take(void *context, const char *bytes, std::size_t length) noexcept {
            auto &self = *static_cast<Exporter *>(context);
            try {
                if (self.out->write(bytes, static_cast<std::streamsize>(length))) return 0;
                throw Error(WHYSLOW_ERROR_IO, "the stream failed");
            } catch (...) {
                self.thrown = std::current_exception();
                return 1;
            }
        }
        static void listen(void *context, const whyslow_diagnostic *raw) noexcept {
            auto &self = *static_cast<Exporter *>(context);
            try {
                self.diagnostics.push_back(
                    {static_cast<Severity>(raw->severity), raw->count, raw->code, raw->message});
            } catch (...) {
                self.thrown = std::current_exception();
            }
        }
    };

    template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
        detail::check(function(own_.raw, arguments...));
    }
    template <class Made, class Function, class... Arguments>
    Made make(Function function, Arguments... arguments) {
        Made made;
        call(function, arguments..., &made.raw_);
        return made;
    }
    template <class Now> void arm(Scope<Now> &guard, SpanId id) const noexcept {
        guard.recorder_.raw = own_.raw;
        guard.id_ = id;
    }

    detail::Unique<whyslow_recorder> own_;
};

#undef WHYSLOW_KEEP

} // namespace whyslow

#endif // WHYSLOW_HPP
