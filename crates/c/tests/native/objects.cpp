// What the C++ header adds: scopes, ownership and exceptions.

#include <atomic>
#include <fstream>
#include <memory>
#include <optional>
#include <string_view>

#include "expect.h"
#include "exported.hpp"

using namespace whyslow;

namespace {

template <class Call> bool throws(whyslow_status status, const char *words, Call call) {
    try {
        call();
    } catch (const Error &error) {
        return error.status() == status && strstr(error.what(), words) != nullptr;
    }
    return false;
}

#define THROWS(words, ...) EXPECT(throws(WHYSLOW_ERROR_USAGE, words, [&] { (void)(__VA_ARGS__); }))

struct Chip {
    Recorder trace{Clock::cycles()};
    MachineId core = trace.machine(Machine::core("AIC", 0));
    Lane pipe = trace.pipe(core, "cube");
};

void scopes_end_at_the_clocks_time_however_they_are_left() {
    Chip scoped, plain;
    unsigned long long now = 1;
    try {
        const auto task = scoped.trace.scope(scoped.core, Task(7), &now);
        auto first = scoped.trace.scope(
            scoped.pipe, "outer", [&] { return now; }, SpanOptions().hint("h"));
        const auto moved = std::move(first);
        now = 2;
        auto early = scoped.trace.scope(scoped.pipe, "inner", &now);
        now = 3;
        early.end();
        THROWS("has ended", early.end());
        scoped.trace.flow("f", early.id(), task.id());
        now = 9;
        throw std::logic_error("leave");
    } catch (const std::logic_error &) {
        now = 99;
    }
    const auto task = plain.trace.task(plain.core, Task(7), 1, 9);
    plain.trace.span(plain.pipe, "outer", 1, 9, SpanOptions().hint("h"));
    plain.trace.flow("f", plain.trace.span(plain.pipe, "inner", 2, 3), task);
    EXPECT(exported(scoped.trace) == exported(plain.trace));
}

Time tick = 0;
Time current_tick() { return tick; }

void scopes_take_any_clock_and_can_be_stored() {
    Chip scoped, plain;
    std::atomic<std::uint32_t> shared{1};
    std::optional<Scope<Time (*)()>> stored;
    {
        const auto outer = scoped.trace.scope(scoped.core, "atomic", &shared);
        stored.emplace(scoped.trace.scope(scoped.pipe, "function", current_tick));
        shared = 4;
    }
    tick = 7;
    stored.reset();
    plain.trace.span(plain.core, "atomic", 1, 4);
    plain.trace.span(plain.pipe, "function", 0, 7);
    EXPECT(exported(scoped.trace) == exported(plain.trace));
}

void a_scope_never_ends_another_span() {
    Chip chip;
    Time now = 10;
    chip.trace.begin(chip.pipe, "outer", 0);
    {
        const auto dropped = chip.trace.scope(chip.pipe, "trial", &now);
        chip.trace.rollback(5);
    }
    {
        auto buried = chip.trace.scope(chip.pipe, "buried", &now);
        chip.trace.begin(chip.pipe, "forgotten", now);
        THROWS("not the newest", buried.end());
    }
    const auto notes = chip.trace.save(Export::Chrome, "open.json");
    EXPECT(notes.size() == 1 && notes[0].code == "open_spans" && notes[0].count == 3);
    EXPECT(notes[0].severity == Severity::Warning);
    std::ostringstream saved;
    saved << std::ifstream("open.json").rdbuf();
    EXPECT(saved.str() == exported(chip.trace));
}

void objects_may_outlive_their_recorder() {
    auto chip = std::make_unique<Chip>();
    Time now = 0;
    auto scope = chip->trace.scope(chip->pipe, "late", &now);
    auto mark = chip->trace.checkpoint();
    Recorder other(Clock::cycles());
    other = std::move(chip->trace);
    THROWS("the recorder is null", chip->trace.rollback(0));
    other.rollback_to(mark);
    mark = other.checkpoint();
    other.rollback_to(mark);
    other = Recorder(Clock::cycles());
    THROWS("was freed", scope.end());
    THROWS("another recorder's", other.rollback_to(mark));
    THROWS("another recorder's", other.end(chip->pipe, 0));
    THROWS("is null", other.rollback_to(Checkpoint()));
    THROWS("is null", other.end(Lane(), 0));
}

void text_is_kept_as_long_as_it_is_needed() {
    Chip chip;
    const auto name = [](char letter) { return std::string(40, letter); };
    const Task task = Task(1).label(name('t'));
    const SpanOptions options = SpanOptions().hint(name('h'));
    const Machine machine = Machine::core(name('c'), 1).named(name('m'));
    chip.trace.task(chip.trace.machine(machine), task, 0, 1);
    chip.trace.span(chip.pipe, std::string_view("viewed, not this").substr(0, 6), 0, 1, options);
    const std::string text = exported(chip.trace);
    for (const auto &part : {name('t'), name('h'), name('c'), name('m'), std::string("\"viewed\"")})
        EXPECT(text.find(part) != std::string::npos);
    THROWS("null pointer", chip.trace.begin(chip.pipe, nullptr, 0));
    THROWS("null pointer", chip.trace.machine(Machine::core(nullptr, 2)));
    THROWS("null pointer", chip.trace.scope(chip.pipe, "a", static_cast<Time *>(nullptr)));
    THROWS("not UTF-8", chip.trace.begin(chip.pipe, "\xff", 0));
}

void a_streams_failure_is_thrown() {
    const Chip chip;
    std::ofstream closed;
    EXPECT(throws(WHYSLOW_ERROR_IO, "stream", [&] { chip.trace.write(Export::Chrome, closed); }));
    closed.clear();
    closed.exceptions(std::ios::badbit);
    try {
        chip.trace.write(Export::Chrome, closed);
        EXPECT(false);
    } catch (const std::ios::failure &) {
        EXPECT(!exported(chip.trace).empty());
    }
}

// Simulators keep their recorder in a global, and save it after main() has returned.
struct Global : Chip {
    ~Global() {
        THROWS("no span is open", trace.end(pipe, 0));
        EXPECT(trace.save_all("at_exit").empty());
    }
} global;

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is to fail the program
int main() {
    scopes_end_at_the_clocks_time_however_they_are_left();
    scopes_take_any_clock_and_can_be_stored();
    a_scope_never_ends_another_span();
    objects_may_outlive_their_recorder();
    text_is_kept_as_long_as_it_is_needed();
    a_streams_failure_is_thrown();
}
