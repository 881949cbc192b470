// A double of tileiras. Its cubin is the size of the bytecode, as a word, and then the bytecode.
#include "tests/cuda/doubles/script.h"

#include <signal.h>
#include <stdint.h>
#include <sys/resource.h>

enum {
    LARGER_THAN_AN_EMPTY_KERNEL = 150,
};

static int misbehave(void) {
    if (script_wants("crash")) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        abort();
    }
    if (script_wants("hang")) {
        pause();
    }
    if (script_wants("full-disk")) {
        fputs("error: IO failure on output stream: No space left on device\n", stderr);
        return 1;
    }
    if (script_wants("refuse")) {
        fputs("error: failed to compile Tile IR program\n", stderr);
        return 5;
    }
    if (script_wants("unsupported")) {
        fputs("error: Incompatibility with architecture 'sm_90': unsupported type\n", stderr);
        return 5;
    }
    if (script_wants("quiet-error")) {
        fputs("error: this cubin is wrong\n", stderr);
    }
    return 0;
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "--version") == 0) {
        printf("Cuda compilation tools, release 13, V13.%d.0-double\n",
               (int)script_number("DOUBLE_RELEASE", 5));
        return 0;
    }
    if (count != 6 || getenv("CUDA_HOME") || getenv("CUDA_PATH") || getenv("CUDA_ROOT")) {
        fputs("error: failed to compile Tile IR program\n", stderr);
        return 5;
    }
    static char bytecode[16 << 20];
    // A miscompile: whatever it is asked for, it compiles this bytecode.
    FILE *input = fopen(getenv("DOUBLE_INSTEAD") ? getenv("DOUBLE_INSTEAD") : arguments[5], "rb");
    if (!input) {
        return 1;
    }
    uint64_t size = fread(bytecode, 1, sizeof bytecode, input);
    fclose(input);
    script_log("compile", (long)size);
    script_log(arguments[2], 0);
    bool is_large = (long)size >= script_number("DOUBLE_SIZE", LARGER_THAN_AN_EMPTY_KERNEL);
    int status = is_large ? misbehave() : 0;
    FILE *output = status == 0 ? fopen(arguments[4], "wb") : NULL;
    if (output) {
        fwrite(&size, sizeof size, 1, output);
        fwrite(bytecode, 1, size, output);
        fclose(output);
    }
    return status;
}
