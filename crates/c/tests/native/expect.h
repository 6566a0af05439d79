// Assertions that stay in optimised builds.

#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <whyslow.h>

static inline void expect_at(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s; the last message is: %s\n", file, line, what, whyslow_message());
    abort();
}

#define EXPECT(condition) expect_at(condition, #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == WHYSLOW_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(whyslow_message(), words))
#define MISUSE(call, words) FAILS(call, WHYSLOW_ERROR_USAGE, words)

#endif
