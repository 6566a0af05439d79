// What the header promises about threads.

#include <atomic>
#include <thread>

#include "expect.h"
#include "exported.hpp"

using namespace whyslow;

constexpr std::uint32_t threads = 8;

template <class Work> static void in_parallel(Work work) {
    std::vector<std::thread> running;
    running.reserve(threads);
    for (std::uint32_t index = 0; index < threads; index++) running.emplace_back(work, index);
    for (auto &thread : running) thread.join();
}

static void record(Recorder &trace, std::uint32_t index) {
    const auto pipe = trace.pipe(trace.machine(Machine::core("AIC", index)), "cube");
    for (Time now = 0; now < 5000;) {
        const auto outer = trace.scope(pipe, "outer", &now);
        trace.span(pipe, "inner", now, now + 1);
        now += 2;
    }
}

static void a_shared_recorder_loses_nothing() {
    Recorder shared(Clock::cycles()), serial(Clock::cycles());
    for (Recorder *trace : {&shared, &serial})
        for (std::uint32_t index = 0; index < threads; index++)
            trace->pipe(trace->machine(Machine::core("AIC", index)), "cube");
    in_parallel([&](std::uint32_t index) {
        record(shared, index);
        EXPECT(exported(shared).find("inner") != std::string::npos);
    });
    for (std::uint32_t index = 0; index < threads; index++) record(serial, index);
    EXPECT(exported(shared) == exported(serial));
}

static void each_thread_has_its_own_message() {
    in_parallel([](std::uint32_t index) {
        const std::string words = std::to_string(100 + index) + " is no clock";
        whyslow_recorder never;
        for (int round = 0; round < 2000; round++)
            MISUSE(whyslow_recorder_new(100 + index, 0, &never), words.c_str());
    });
}

static void a_recorder_is_freed_once_while_in_use() {
    std::atomic<whyslow_recorder> latest{whyslow_recorder{}};
    std::atomic<int> living{0};
    const auto release = [&](whyslow_recorder trace) {
        if (whyslow_recorder_free(trace) == WHYSLOW_OK) living--;
    };
    in_parallel([&](std::uint32_t) {
        for (Time round = 0; round < 3000; round++) {
            whyslow_recorder mine;
            OK(whyslow_recorder_new(WHYSLOW_CLOCK_CYCLES, 0, &mine));
            living++;
            const whyslow_recorder theirs = latest.exchange(mine);
            std::this_thread::yield();
            whyslow_queue queue;
            whyslow_status status = whyslow_declare_ready_queue(mine, "ready", &queue);
            if (status == WHYSLOW_OK) status = whyslow_push(mine, queue, round);
            if (status != WHYSLOW_OK) MISUSE(status, "was freed");
            release(theirs);
            release(mine);
        }
    });
    EXPECT(living == 0);
}

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is to fail the program
int main() {
    a_shared_recorder_loses_nothing();
    each_thread_has_its_own_message();
    a_recorder_is_freed_once_while_in_use();
}
