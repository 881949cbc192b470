#include "tests/prove/pair.h"

#include "case/yaml/load.h"
#include "prove/prove.h"
#include "tests/prove/template.h"
#include "tests/support/kernel.h"
#include "tests/support/scenario.h"
#include "tests/support/unit.h"

void pair_write_side(const char *text, int side, struct buffer *chosen) {
    for (const char *at = text; *at; at++) {
        const char *bar = *at == '[' ? at + strcspn(at, "|]") : NULL;
        if (bar && *bar == '|') {
            const char *end = strchr(bar, ']');
            buffer_append(chosen, (side ? bar : at) + 1, (size_t)(side ? end - bar : bar - at) - 1);
            at = end;
        } else {
            buffer_byte(chosen, (uint8_t)*at);
        }
    }
}

struct case_file *pair_load(const char *kernel, const char *yaml) {
    struct buffer original = {0};
    pair_write_side(kernel, 0, &original);
    const char *folder = unit_folder();
    unit_file(folder, "unused.py", "");
    struct error error = {0};
    struct case_file *file = scenario_try(folder, original.data, yaml, &error);
    assert_ok(file, &error);
    buffer_free(&original);
    return file;
}

const char *pair_proof(const char *kernel, const char *yaml) {
    struct case_file *file = pair_load(kernel, yaml);
    struct buffer text = {0};
    pair_write_side(kernel, 1, &text);
    struct ir_module *module = kernel_parse(file->subject.context, text.data);
    struct variant variant = {.module = module};
    struct prover *prover = prover_create(&file->subject);
    const char *name = prover_equivalent(prover, &variant);
    if (!name) {
        assert_false(hash_equal(prover_fingerprint(prover, &variant),
                                prover_fingerprint(prover, &(struct variant){0})));
    }
    prover_destroy(prover);
    ir_module_destroy(module);
    buffer_free(&text);
    case_destroy(file);
    return name ? name : NONE;
}

const char *pair_template_proof(const char *body, const char *rest) {
    struct buffer kernel = {0};
    struct buffer yaml = {0};
    template_kernel(body, &kernel);
    template_case(rest, &yaml);
    const char *name = pair_proof(kernel.data, yaml.data);
    buffer_free(&kernel);
    buffer_free(&yaml);
    return name;
}

struct case_file *pair_load_template(const char *body, const char *rest) {
    struct buffer kernel = {0};
    struct buffer yaml = {0};
    template_kernel(body, &kernel);
    template_case(rest, &yaml);
    struct case_file *file = pair_load(kernel.data, yaml.data);
    buffer_free(&kernel);
    buffer_free(&yaml);
    return file;
}
