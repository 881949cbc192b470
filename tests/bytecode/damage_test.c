// Whatever the bytes, the reader gives an error or a module that the rest of the program can take.
#include "base/heap.h"
#include "base/random.h"
#include "bytecode/reader.h"
#include "bytecode/writer.h"
#include "ir/verify.h"
#include "tests/bytecode/random_module.h"
#include "tests/bytecode/transcript.h"
#include "tests/support/unit.h"
#include "text/printer.h"

#include <stdlib.h>

enum {
    USUAL_SEEDS = 100, // TILEREF_TEST_SEEDS asks for more
    DAMAGES = 200,     // of each module
};

enum fate {
    UNREAD,
    INVALID,
    VALID,
    FATE_COUNT
};

// The copy has no slack, so that a sanitizer sees a read past its end.
static struct ir_module *read_exactly(struct ir_context *context, const void *bytes, size_t size,
                                      struct error *error) {
    void *copy = memcpy(heap_alloc(size, 1), bytes, size);
    struct ir_module *module = bytecode_read(context, "damaged.tileirbc", copy, size, error);
    free(copy);
    if (!module) {
        assert_int_equal(error->kind, ERROR_INPUT);
        assert_string_equal(error->file, "damaged.tileirbc");
    }
    return module;
}

static void a_file_that_is_cut_anywhere_is_refused(void **state) {
    (void)state;
    struct ir_context *context = ir_context_create();
    struct buffer file = transcript_file("examples/cutile/matmul.13.4.tileirbc");
    for (size_t size = 0; size < file.size; size++) {
        struct error error = {0};
        assert_null(read_exactly(context, file.data, size, &error));
    }
    buffer_free(&file);
    ir_context_destroy(context);
}

static void damage(struct buffer *file, struct random *random) {
    static const uint8_t edges[] = {0, 1, 2, 0x7F, 0x80, 0xFF};
    for (int64_t count = random_between(random, 1, 3); count > 0; count--) {
        char *byte = &file->data[random_word(random) % file->size];
        uint64_t word = random_word(random);
        uint64_t old = (uint8_t)*byte;
        const uint64_t choices[] = {word, edges[word % sizeof edges], old + 1, old - 1,
                                    old ^ 1U << word % 8};
        *byte = (char)choices[random_between(random, 0, 4)];
    }
}

static void use(const struct ir_module *module) {
    struct buffer text = {0};
    struct buffer bytes = {0};
    struct error error = {0};
    text_print(module, &(struct text_style){.debug_info = true}, &text);
    if (bytecode_write(module, &(struct bytecode_style){0, true}, &bytes, &error)) {
        struct ir_module *back = transcript_read(module->context, &bytes);
        transcript_assert_same_ops(module, back);
        ir_module_destroy(back);
    } else {
        // The one rule of versions that is about where an op stands, and not about its encoding.
        assert_contains(error.message, "'return' inside a loop");
    }
    buffer_free(&text);
    buffer_free(&bytes);
}

static enum fate try_file(struct ir_context *context, const struct buffer *file) {
    struct error error = {0};
    struct ir_module *module = read_exactly(context, file->data, file->size, &error);
    enum fate fate = !module ? UNREAD : ir_verify(module, &error) ? VALID : INVALID;
    if (fate == VALID) {
        use(module);
    }
    ir_module_destroy(module);
    return fate;
}

static void a_damaged_file_is_refused_or_can_be_printed_and_written_back(void **state) {
    (void)state;
    const char *asked = getenv("TILEREF_TEST_SEEDS");
    long seeds = asked ? strtol(asked, NULL, 10) : USUAL_SEEDS;
    int fates[FATE_COUNT] = {0};
    for (long seed = 0; seed < seeds; seed++) {
        struct ir_context *context = ir_context_create();
        struct random random = {(uint64_t)seed};
        int version = IR_OLDEST_VERSION + (int)(seed % IR_NEWEST_VERSION);
        struct ir_module *module = random_module(context, version, random_word(&random));
        struct buffer sound = transcript_write(module, version);
        for (int i = 0; i < DAMAGES; i++) {
            struct buffer file = {0};
            buffer_append(&file, sound.data, sound.size);
            damage(&file, &random);
            fates[try_file(context, &file)]++;
            buffer_free(&file);
        }
        buffer_free(&sound);
        ir_module_destroy(module);
        ir_context_destroy(context);
    }
    assert_true(fates[UNREAD] > seeds && fates[INVALID] > seeds && fates[VALID] > seeds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_cut_anywhere_is_refused),
        cmocka_unit_test(a_damaged_file_is_refused_or_can_be_printed_and_written_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
