// The pairs of spans that `recorder-bench record` makes in Rust: `spans calls|scopes COUNT`.

#include <whyslow.hpp>

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is to fail the program
int main(int count, char **arguments) {
    if (count != 3) return 2;
    const bool uses_scopes = std::string(arguments[1]) == "scopes";
    const whyslow::Time last = 2 * std::stoull(arguments[2]);

    constexpr std::uint32_t width = 64;
    whyslow::Recorder trace(whyslow::Clock::hertz(1800000000));
    whyslow::MachineId cores[width];
    for (std::uint32_t index = 0; index < width; index++)
        cores[index] = trace.machine(whyslow::Machine::core("AIC", index));

    for (whyslow::Time now = 0; now < last; now++) {
        const whyslow::Lane core = cores[now / 4 % width];
        if (uses_scopes) {
            const auto outer = trace.scope(core, "outer", &now);
            now++;
            {
                const auto inner = trace.scope(core, "inner", &now);
                now++;
            }
            now++;
        } else {
            trace.begin(core, "outer", now++);
            trace.begin(core, "inner", now++);
            trace.end(core, now++);
            trace.end(core, now);
        }
    }
}
