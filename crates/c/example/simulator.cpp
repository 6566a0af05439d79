// A chip with two matrix cores and a vector core runs a small task graph: `simulator FOLDER`.

#include <algorithm>
#include <functional>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include <whyslow.hpp>

namespace {

using whyslow::Time;

// From when a task could start until it does.
constexpr Time dispatch = 20;
// A task begins by fetching its operands.
constexpr Time fetch = 50;

struct Job {
    std::string label, core_type;
    Time length;
    std::vector<std::size_t> needs;
};

struct Core {
    std::string type;
    whyslow::MachineId id;
    whyslow::Lane memory, compute;
    whyslow::Cache cache;
    Time now = 0;
};

Core add_core(whyslow::Recorder &trace, const std::string &type, std::uint32_t index) {
    const auto id = trace.machine(whyslow::Machine::core(type, index));
    return {type, id, trace.pipe(id, "memory"), trace.pipe(id, "compute"), trace.cache(id, "L1")};
}

void execute(whyslow::Recorder &trace, Core &core, std::size_t id, const Job &job) {
    const auto function = std::hash<std::string>()(job.label);
    const auto task = trace.scope(core.id, whyslow::Task(id).label(job.label).hash(function), &core.now);
    trace.miss(core.cache, core.now);
    trace.tile(core.memory, "1 fetch", core.now, core.now + fetch);
    core.now += fetch;
    for (const Time stop = core.now + job.length - fetch; core.now < stop;) {
        const auto step = trace.scope(core.compute, "step", &core.now);
        trace.hit(core.cache, core.now);
        core.now += 50;
    }
}

// Places each job, in order, on the core of its type that is free first. Returns when the last ends.
Time simulate(whyslow::Recorder &trace, std::vector<Core> cores, const std::vector<Job> &jobs) {
    const auto ready_queue = trace.ready_queue("ready");
    std::vector<Time> ends;
    for (const Job &job : jobs) {
        const auto is_better = [&](const Core &left, const Core &right) {
            return std::pair(left.type != job.core_type, left.now) <
                   std::pair(right.type != job.core_type, right.now);
        };
        Core &core = *std::min_element(cores.begin(), cores.end(), is_better);
        Time ready = 0;
        for (const auto need : job.needs) ready = std::max(ready, ends[need]);
        core.now = std::max(core.now, ready) + dispatch;
        trace.push(ready_queue, ready);
        trace.pop(ready_queue, core.now);

        execute(trace, core, ends.size(), job);
        for (const auto need : job.needs) trace.task_flow(need, ends.size());
        ends.push_back(core.now);
    }
    return *std::max_element(ends.begin(), ends.end());
}

} // namespace

int main(int count, char **arguments) try {
    if (count != 2) {
        std::cerr << "usage: simulator FOLDER\n";
        return 2;
    }
    const std::vector<Job> jobs = {
        {"load", "vector", 100, {}},      {"multiply", "matrix", 400, {0}},  {"multiply", "matrix", 300, {0}},
        {"multiply", "matrix", 200, {0}}, {"sum", "vector", 150, {1, 2, 3}},
    };
    whyslow::Recorder trace(whyslow::Clock::hertz(1'800'000'000));
    const std::vector<Core> cores = {add_core(trace, "matrix", 0), add_core(trace, "matrix", 1),
                                     add_core(trace, "vector", 2)};

    // A trial pass without the first core, which the trace then forgets.
    const auto start = trace.checkpoint();
    std::cout << "one matrix core: " << simulate(trace, {cores[1], cores[2]}, jobs) << " cycles\n";
    trace.rollback_to(start);

    std::cout << "two matrix cores: " << simulate(trace, cores, jobs) << " cycles\n";
    for (const auto &diagnostic : trace.save_all(arguments[1])) std::cerr << diagnostic.message << '\n';
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
