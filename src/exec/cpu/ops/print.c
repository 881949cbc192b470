// `print_tko`. A tile is printed as nested lists, "[[1, 2], [3, 4]]", each lane by the conversion.
#include "exec/cpu/ops/semantics.h"
#include "exec/cpu/real.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDEST_FIELD = 1000,
    PRINTED_LANE_WORK = 256,
};

// A conversion of the format, rewritten for a long long or a double.
struct field {
    char format[32];
    char letter;
    bool is_short; // it has an 'h', which undoes the promotion of a narrow integer
};

static long read_number(const char **text) {
    size_t digits = strspn(*text, "0123456789");
    long number = digits ? strtol(*text, NULL, 10) : 0;
    *text += digits;
    return number < WIDEST_FIELD ? number : WIDEST_FIELD;
}

// Reads what follows a '%'. Where that is no conversion for the type, the type chooses one.
static struct field read_field(const char **text, const struct ir_type *type) {
    const char *flags = *text;
    int flag_count = (int)strspn(flags, "-+ #0");
    const char *at = flags + flag_count;
    long width = read_number(&at);
    long precision = -1;
    if (*at == '.') {
        at++;
        precision = read_number(&at);
    }
    bool is_float = ir_type_is_float(type);
    struct field field = {.letter = is_float ? 'f' : type->is_pointer ? 'p' : 'd'};
    field.is_short = *at == 'h';
    at += strspn(at, "hlLjzt");
    if (*at && strchr("diuoxXcpeEfFgGaA", *at)) {
        field.letter = is_float == !!strchr("eEfFgGaA", *at) ? *at : field.letter;
        *text = at + 1;
    } else {
        flag_count = 0;
        width = 0;
        precision = -1;
    }
    int length = snprintf(field.format, sizeof field.format, "%%%.*s%.0ld",
                          flag_count < 8 ? flag_count : 8, flags, width);
    if (precision >= 0) {
        length += snprintf(field.format + length, sizeof field.format - length, ".%ld", precision);
    }
    snprintf(field.format + length, sizeof field.format - length, "%s%c",
             strchr("diuoxX", field.letter) ? "ll" : "", field.letter);
    return field;
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void print_lane(struct buffer *text, const struct field *field, const struct ir_type *type,
                       const void *lanes, size_t lane) {
    uint64_t bits = lane_load(lanes, program_lane_size(type), lane);
    if (ir_type_is_float(type)) {
        double value = real_load(type->format, lanes, lane);
        // A GPU widens an f16 with an instruction that drops the sign of a NaN.
        buffer_format(text, field->format,
                      type->format == FORMAT_F16 && isnan(value) ? NAN : value);
    } else if (field->letter == 'p') {
        buffer_format(text, field->format, (void *)(uintptr_t)bits);
    } else if (field->letter == 'c') {
        buffer_format(text, field->format, (int)(uint8_t)bits);
    } else if (strchr("di", field->letter) && !type->is_pointer && type->format != FORMAT_I1) {
        buffer_format(text, field->format, (long long)format_signed(type->format, bits));
    } else {
        // As in C, a narrow integer has become an int.
        if (!type->is_pointer && !field->is_short &&
            (type->format == FORMAT_I8 || type->format == FORMAT_I16)) {
            bits = (uint32_t)format_signed(type->format, bits);
        }
        buffer_format(text, field->format, (unsigned long long)bits);
    }
}
#pragma GCC diagnostic pop

// Prints the part of a tile that starts at `*lane` and spans the axes from `axis` on.
static void print_axes(struct buffer *text, const struct field *field, const struct ir_type *type,
                       const void *lanes, int axis, size_t *lane) {
    if (axis == type->rank) {
        print_lane(text, field, type, lanes, (*lane)++);
        return;
    }
    buffer_byte(text, '[');
    for (int64_t i = 0; i < type->shape[axis] && text->size < CPU_MAX_PRINTED_BYTES; i++) {
        buffer_text(text, i ? ", " : "");
        print_axes(text, field, type, lanes, axis + 1, lane);
    }
    buffer_byte(text, ']');
}

static void run_print(struct block *block, const struct instruction *instruction) {
    struct machine *machine = block->machine;
    struct buffer *text = &machine->printed;
    size_t start = text->size;
    int count = instruction->operand_count;
    bool has_token = count && slot_is_token(&instruction->operands[count - 1]);
    int operand = 0;
    for (const char *at = instruction->detail; *at && text->size < CPU_MAX_PRINTED_BYTES;) {
        char next = *at++;
        if (next == '%' && *at != '%' && operand < count - has_token) {
            const struct ir_type *type = instruction->operands[operand].type;
            struct field field = read_field(&at, type);
            size_t lane = 0;
            print_axes(text, &field, type, block_operand(block, instruction, operand++), 0, &lane);
        } else {
            buffer_byte(text, (uint8_t)next);
            at += next == '%' && *at == '%';
        }
    }
    if (machine->probes && instruction->origin) {
        uint64_t *effects = &machine->probes[instruction->origin].effects;
        struct hash hash = hash_bytes(buffer_string(text) + start, text->size - start);
        *effects = hash_mix(*effects + hash.low);
    }
    block_give(block, instruction, 0, has_token ? block_scalar(block, instruction, count - 1) : 0);
}

static void prepare_print(struct lowering *lowering, struct instruction *instruction) {
    instruction->detail =
        arena_string(&lowering->program->arena, ir_string(lowering->op, IR_ATTR_MESSAGE).data);
    instruction->work += PRINTED_LANE_WORK * (uint64_t)instruction->operand_count;
}

const struct semantics cpu_print_tko = {.run = run_print, .prepare = prepare_print};
