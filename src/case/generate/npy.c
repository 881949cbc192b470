// A file is the magic string, a version, the header's length, the header, and then the elements.
#include "case/generate/npy.h"

#include "base/file.h"
#include "numeric/codec.h"

#include <inttypes.h>
#include <stdlib.h>

static const char magic[] = "\x93NUMPY";

enum {
    MAGIC_SIZE = sizeof magic - 1,
    HEADER_ALIGNMENT = 64,
    MAX_HEADER_BYTES = 1 << 20,
};

static const struct dtype {
    const char *code;
    struct element_type type;
} dtypes[] = {
    {"b1", {FORMAT_I1, true}},   {"i1", {FORMAT_I8, false}},  {"i2", {FORMAT_I16, false}},
    {"i4", {FORMAT_I32, false}}, {"i8", {FORMAT_I64, false}}, {"u1", {FORMAT_I8, true}},
    {"u2", {FORMAT_I16, true}},  {"u4", {FORMAT_I32, true}},  {"u8", {FORMAT_I64, true}},
    {"f2", {FORMAT_F16, false}}, {"f4", {FORMAT_F32, false}}, {"f8", {FORMAT_F64, false}},
    {"V1", {FORMAT_I8, true}},   {"V2", {FORMAT_I16, true}},  {"V4", {FORMAT_I32, true}},
    {"V8", {FORMAT_I64, true}},  {"f1", {FORMAT_I8, true}},
};

struct layout {
    bool is_big_endian;
    bool is_fortran;
};

static const char *skip_space(const char *text) {
    return text + strspn(text, " \t\r\n");
}

// The header is a Python dict with three keys. Gives the text of one's value, or "".
static const char *find_value(const char *header, const char *key) {
    const char *found = strstr(header, key);
    if (!found || found == header || !strchr("'\"", found[-1]) || found[strlen(key)] != found[-1]) {
        return "";
    }
    found = skip_space(found + strlen(key) + 1);
    return *found == ':' ? skip_space(found + 1) : "";
}

static bool read_dtype(const char *text, struct npy_array *array, struct layout *layout) {
    char quote = *text;
    if (quote != '\'' && quote != '"') {
        return false;
    }
    layout->is_big_endian = *++text == '>';
    text += strspn(text, "<>|=") > 0;
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        if (strncmp(text, dtypes[i].code, 2) == 0 && text[2] == quote) {
            array->format = dtypes[i].type.format;
            array->is_unsigned = dtypes[i].type.is_unsigned;
            // NumPy has no float of one byte, but writes that code for ml_dtypes' float8_e5m2.
            array->is_raw = *text == 'V' || strncmp(text, "f1", 2) == 0;
            return true;
        }
    }
    return false;
}

static bool read_shape(const char *text, struct npy_array *array) {
    if (*text != '(') {
        return false;
    }
    array->count = 1;
    for (text = skip_space(text + 1); *text != ')';) {
        char *end = NULL;
        int64_t size = *text >= '0' && *text <= '9' ? strtoll(text, &end, 10) : -1;
        if (size < 0 || size > CASE_MAX_ELEMENTS || array->count * size > CASE_MAX_ELEMENTS ||
            array->rank == SUBJECT_MAX_RANK) {
            return false;
        }
        array->shape[array->rank++] = size;
        array->count *= size;
        text = skip_space(end + (*end == 'L')); // as Python 2 wrote a long
        if (*text != ',' && *text != ')') {
            return false;
        }
        text = skip_space(text + (*text == ','));
    }
    return true;
}

static bool read_header(const char *header, struct npy_array *array, struct layout *layout,
                        struct error *error) {
    const char *dtype = find_value(header, "descr");
    const char *order = find_value(header, "fortran_order");
    layout->is_fortran = strncmp(order, "True", 4) == 0;
    if (*dtype == '\0' || (!layout->is_fortran && strncmp(order, "False", 5) != 0)) {
        return error_set(error, ERROR_INPUT, "the header is damaged");
    }
    if (!read_dtype(dtype, array, layout)) {
        return error_set(error, ERROR_INPUT,
                         "the type %.*s is not a bool, an integer or a float of up to 64 bits",
                         (int)strcspn(dtype, ",\n"), dtype);
    }
    return read_shape(find_value(header, "shape"), array) ||
           error_set(error, ERROR_INPUT,
                     "the shape is damaged, or past the limits of %d axes and %d elements",
                     SUBJECT_MAX_RANK, CASE_MAX_ELEMENTS);
}

static size_t fortran_index(const struct npy_array *array, int64_t index) {
    int64_t place = 0;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        place = place * array->shape[axis] + index % array->shape[axis];
        index /= array->shape[axis];
    }
    return (size_t)place;
}

static void read_elements(struct arena *arena, const uint8_t *data, struct layout layout,
                          struct npy_array *array) {
    size_t size = format_size(array->format);
    void *elements = arena_alloc(arena, (size_t)array->count, size);
    for (int64_t i = 0; i < array->count; i++) {
        size_t place = layout.is_fortran ? fortran_index(array, i) : (size_t)i;
        uint64_t bits = format_load(array->format, data, place);
        bits = layout.is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
        format_store(array->format, elements, (size_t)i,
                     array->format == FORMAT_I1 ? bits != 0 : bits);
    }
    array->elements = elements;
}

static bool parse(struct arena *arena, const uint8_t *bytes, size_t size, struct npy_array *array,
                  struct error *error) {
    if (size < MAGIC_SIZE + 6 || memcmp(bytes, magic, MAGIC_SIZE) != 0) {
        return error_set(error, ERROR_INPUT, "this is not a .npy file");
    }
    int version = bytes[MAGIC_SIZE];
    if (version < 1 || version > 3) {
        return error_set(error, ERROR_INPUT, ".npy version %d is not one of 1 to 3", version);
    }
    enum format length_format = version == 1 ? FORMAT_I16 : FORMAT_I32;
    size_t start = MAGIC_SIZE + 2 + format_size(length_format);
    size_t length = format_load(length_format, bytes + MAGIC_SIZE + 2, 0);
    if (length > size - start || length > MAX_HEADER_BYTES) {
        return error_set(error, ERROR_INPUT, "the header is cut short or too long");
    }
    struct layout layout = {0};
    if (!read_header(arena_substring(arena, (const char *)bytes + start, length), array, &layout,
                     error)) {
        return false;
    }
    size_t needed = (size_t)array->count * format_size(array->format);
    if (size - start - length != needed) {
        return error_set(error, ERROR_INPUT, "its shape needs %zu bytes of data, but it has %zu",
                         needed, size - start - length);
    }
    read_elements(arena, bytes + start + length, layout, array);
    return true;
}

bool npy_parse(struct arena *arena, const char *path, const void *bytes, size_t size,
               struct npy_array *array, struct error *error) {
    *array = (struct npy_array){0};
    return parse(arena, bytes, size, array, error) || error_locate(error, path, 0, 0);
}

bool npy_read(struct arena *arena, const char *path, struct npy_array *array, struct error *error) {
    struct buffer bytes = {0};
    bool ok = file_read(path, NPY_MAX_BYTES, &bytes, error) &&
              npy_parse(arena, path, bytes.data, bytes.size, array, error);
    buffer_free(&bytes);
    return ok;
}

void npy_describe_shape(int rank, const int64_t *shape, struct buffer *text) {
    buffer_text(text, "(");
    for (int axis = 0; axis < rank; axis++) {
        buffer_format(text, "%s%" PRId64, axis ? ", " : "", shape[axis]);
    }
    buffer_text(text, rank == 1 ? ",)" : ")");
}

static const struct dtype *dtype_for(struct element_type type) {
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        if (dtypes[i].type.format == type.format &&
            dtypes[i].type.is_unsigned == type.is_unsigned) {
            return &dtypes[i];
        }
    }
    return dtype_for((struct element_type){format_is_float(type.format) ? FORMAT_F32 : FORMAT_I8,
                                           type.is_unsigned});
}

void npy_encode(const struct npy_array *array, struct buffer *bytes) {
    bool is_float = format_is_float(array->format);
    struct element_type type = {array->format,
                                array->format == FORMAT_I1 || (array->is_unsigned && !is_float)};
    const struct dtype *dtype = dtype_for(type);
    enum format format = dtype->type.format;
    struct buffer header = {0};
    buffer_format(&header, "{'descr': '%c%s', 'fortran_order': False, 'shape': ",
                  format_size(format) == 1 ? '|' : '<', dtype->code);
    npy_describe_shape(array->rank, array->shape, &header);
    buffer_text(&header, ", }");
    while ((MAGIC_SIZE + 4 + header.size + 1) % HEADER_ALIGNMENT != 0) {
        buffer_byte(&header, ' ');
    }
    buffer_byte(&header, '\n');
    buffer_append(bytes, magic, MAGIC_SIZE);
    buffer_append(bytes, (uint8_t[]){1, 0, header.size % 256, header.size / 256}, 4);
    buffer_append(bytes, header.data, header.size);
    buffer_free(&header);
    char *data = buffer_extend(bytes, (size_t)array->count * format_size(format));
    for (size_t i = 0; i < (size_t)array->count; i++) {
        uint64_t bits = format_load(array->format, array->elements, i);
        if (format != array->format) {
            struct number value = element_value(type, bits);
            bits = is_float ? codec_encode(format, value.real, ROUND_NEAREST_EVEN)
                            : (uint64_t)value.integer;
        }
        format_store(format, data, i, bits);
    }
}

bool npy_write(const char *path, const struct npy_array *array, struct error *error) {
    struct buffer bytes = {0};
    npy_encode(array, &bytes);
    bool ok = file_write(path, bytes.data, bytes.size, error);
    buffer_free(&bytes);
    return ok;
}
