// One reference that answers, and one for each way of failing to.
#include <tileref/reference.h>

#include <signal.h>
#include <unistd.h>

tileref_reference counts, overruns, crashes, hangs;

void counts(struct tileref_call *call) {
    for (int64_t i = 0; i < tileref_integer(call, "n"); i += 2) {
        tileref_put(tileref_arg(call, 0), i, (double)i + 0.1);
    }
    call->print(call, "done\n");
}

void overruns(struct tileref_call *call) {
    tileref_put(tileref_arg(call, 0), tileref_integer(call, "n"), 0);
}

void crashes(struct tileref_call *call) {
    (void)call;
    raise(SIGKILL);
}

void hangs(struct tileref_call *call) {
    (void)call;
    pause();
}
