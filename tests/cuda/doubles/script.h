// How a test tells the doubles to misbehave, and hears what they did.
//
//     DOUBLE_TROUBLE   one word: see the calls to script_wants
//     DOUBLE_ONCE      a path; if set, only the process that makes this file has the trouble
//     DOUBLE_LOG       a file that gets one line an event
//     DOUBLE_GPUS      how many GPUs there are; 1 if not set
//     DOUBLE_ERROR     what a launch with the trouble `glitch` ends in; 719 if not set
//     DOUBLE_INSTEAD   a bytecode file that tileiras compiles in place of every other
//     DOUBLE_RELEASE   the N of the 13.N that tileiras claims to be
//     DOUBLE_SIZE      tileiras has its trouble only with bytecode of at least this many bytes
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline bool script_wants(const char *trouble) {
    const char *wanted = getenv("DOUBLE_TROUBLE");
    const char *once = getenv("DOUBLE_ONCE");
    if (!wanted || strcmp(wanted, trouble) != 0) {
        return false;
    }
    return !once || close(open(once, O_CREAT | O_EXCL | O_WRONLY, 0600)) == 0;
}

static inline long script_number(const char *name, long fallback) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : fallback;
}

static inline void script_log(const char *event, long number) {
    const char *path = getenv("DOUBLE_LOG");
    int log = path ? open(path, O_CREAT | O_APPEND | O_WRONLY, 0600) : -1;
    if (log >= 0) {
        dprintf(log, "%s %ld\n", event, number);
        close(log);
    }
}
