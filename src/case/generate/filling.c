#include "case/generate/filling.h"

bool filling_evaluate(struct filling *filling, const struct expression *expression,
                      struct number *value) {
    return expression_evaluate(expression, &filling->sample->input->params, value, filling->error);
}

bool filling_put(struct filling *filling, int64_t index, struct number value) {
    uint64_t bits = 0;
    bool ok = element_bits(filling->type, value, &bits, filling->error);
    format_store(filling->type.format, filling->elements, (size_t)index, bits);
    return ok;
}

struct number filling_get(const struct filling *filling, int64_t index) {
    return element_value(filling->type,
                         format_load(filling->type.format, filling->elements, (size_t)index));
}
