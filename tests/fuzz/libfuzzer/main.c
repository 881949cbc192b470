// The entry points of libFuzzer. $FUZZ_TARGET names the target, and $FUZZ_SCRATCH an empty folder.
#include "base/die.h"
#include "bytecode/writer.h"
#include "tests/bytecode/random_module.h"
#include "tests/fuzz/libfuzzer/words.h"
#include "tests/fuzz/targets.h"
#include "text/generic.h"
#include "text/printer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming)
int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

// libFuzzer passes no context.
static const struct fuzz_target *target;
static struct fuzz_rig rig;

int LLVMFuzzerInitialize(int *count, char ***words) { // NOLINT(readability-non-const-parameter)
    (void)count;
    (void)words;
    const char *name = getenv("FUZZ_TARGET");
    target = name ? fuzz_find_target(name) : NULL;
    rig = (struct fuzz_rig){getenv("FUZZ_SCRATCH"), getenv("FUZZ_ALL_MUTANTS")};
    REQUIRE(target && rig.scratch);
    fuzz_fill_scratch(&rig);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    target->run(&rig, bytes, size);
    return 0;
}

static size_t start_afresh(uint8_t *bytes, size_t size, size_t capacity, bool is_text,
                           struct random *random) {
    struct ir_context *context = ir_context_create();
    int version = (int)random_between(random, IR_OLDEST_VERSION, IR_NEWEST_VERSION);
    struct ir_module *module = random_module(context, version, random_word(random));
    struct buffer file = {0};
    struct error error = {0};
    if (strcmp(target->name, "generic") == 0) {
        REQUIRE(generic_print(module, &file, &error));
    } else if (is_text) {
        text_print(module, &(struct text_style){0}, &file);
    } else {
        REQUIRE(bytecode_write(module, &(struct bytecode_style){version, true}, &file, &error));
    }
    if (file.size <= capacity) {
        size = file.size;
        memcpy(bytes, file.data, size);
    }
    buffer_free(&file);
    ir_module_destroy(module);
    ir_context_destroy(context);
    return size;
}

// Few changes to the bytes of a text get past its parser, so most changes are to words and lines.
// A change of size spoils the offsets in bytecode, so most changes to that are in place.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    struct random random = {seed};
    bool is_text = strcmp(target->name, "text") == 0 || strcmp(target->name, "generic") == 0;
    bool is_bytecode = strcmp(target->name, "bytecode") == 0;
    if ((is_text || is_bytecode) && random_word(&random) % 256 == 0) {
        return start_afresh(bytes, size, capacity, is_text, &random);
    }
    if (size == 0 || random_word(&random) % 3 == 0 || strcmp(target->name, "npy") == 0) {
        return LLVMFuzzerMutate(bytes, size, capacity);
    }
    if (is_bytecode) {
        uint8_t *byte = &bytes[random_word(&random) % size];
        *byte = (uint8_t)(random_word(&random) % 2 ? *byte + random_between(&random, -3, 3)
                                                   : random_between(&random, 0, 127));
        return size;
    }
    return words_mutate((char *)bytes, size, capacity, is_text, &random);
}
// NOLINTEND(readability-identifier-naming)
