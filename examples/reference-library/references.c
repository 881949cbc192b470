// A reference sees elements in row-major order and as they were before the launch, so this one
// function serves dense, strided and in-place buffers alike.
#include <tileref/reference.h>

tileref_reference scale;

void scale(struct tileref_call *call) {
    const struct tileref_buffer *x = tileref_arg(call, 0);
    struct tileref_buffer *out = tileref_arg(call, 1);
    double factor = tileref_real(call, "factor");
    for (int64_t i = 0; i < x->count; i++) {
        tileref_put(out, i, factor * tileref_get(x, i));
    }
}
