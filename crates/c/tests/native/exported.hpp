// Looking at what a recorder holds.

#ifndef EXPORTED_HPP
#define EXPORTED_HPP

#include <sstream>

#include <whyslow.hpp>

inline std::string exported(const whyslow::Recorder &trace) {
    std::ostringstream out;
    trace.write(whyslow::Export::Chrome, out);
    return out.str();
}

#endif
