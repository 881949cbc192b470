#include "result/record.h"

#include "base/json.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum {
    RECORD_VERSION = 1,
};

enum field_kind {
    FIELD_TEXT,   // a string or NULL
    FIELD_NAME,   // a string that is never NULL
    FIELD_FLAG,   // a bool
    FIELD_NUMBER, // an int or an enum, from 0 to `largest`
    FIELD_SIZE,
    FIELD_REAL, // null stands for infinity
    FIELD_STRUCT,
    FIELD_LIST,
};

// A field that is zero or an empty list is left out, and one that is left out is read as that. So a
// later release can add fields of any kind but FIELD_NAME, and still read this one's records. What
// is stored is a member's name and an enum's number, so neither may change.
struct field {
    const char *name;
    size_t offset;
    enum field_kind kind;
    int largest;
    const struct field *fields; // of a struct, or of a list's items; ends with no name
    size_t item_size;
    bool is_optional; // a struct that is left out too, if all its fields are
};

typedef LIST(char) any_list;

// clang-format off
#define FIELD(type, member, what) {#member, offsetof(struct type, member), .kind = FIELD_##what}
#define NUMBER(type, member, most) \
    {#member, offsetof(struct type, member), FIELD_NUMBER, .largest = (most)}
#define STRUCT(type, member, inner) \
    {#member, offsetof(struct type, member), FIELD_STRUCT, .fields = (inner)}
#define OPTIONAL(type, member, inner) \
    {#member, offsetof(struct type, member), FIELD_STRUCT, .fields = (inner), .is_optional = true}
#define ITEMS(type, member, inner) \
    {#member, offsetof(struct type, member), FIELD_LIST, .fields = (inner), \
     .item_size = sizeof *((struct type *)NULL)->member.items}
// clang-format on

static const struct field text_fields[] = {{"text", .kind = FIELD_NAME}, {0}};

static const struct field place_fields[] = {
    FIELD(place, file, TEXT),
    NUMBER(place, line, INT_MAX),
    NUMBER(place, column, INT_MAX),
    {0},
};

static const struct field cell_fields[] = {
    NUMBER(cell, finding, FINDING_TIMEOUT),
    FIELD(cell, detects, FLAG),
    FIELD(cell, error, REAL),
    {0},
};

static const struct field clue_fields[] = {
    FIELD(clue, name, NAME),
    FIELD(clue, seen, TEXT),
    FIELD(clue, wanted, TEXT),
    {0},
};

static const struct field need_fields[] = {
    FIELD(need, kind, TEXT),
    ITEMS(need, clues, clue_fields),
    FIELD(need, output, TEXT),
    FIELD(need, type, TEXT),
    FIELD(need, test, TEXT),
    FIELD(need, change, REAL),
    FIELD(need, magnitude, REAL),
    FIELD(need, remedy, TEXT),
    FIELD(need, is_verified, FLAG),
    OPTIONAL(need, place, place_fields),
    {0},
};

static const struct field mutant_fields[] = {
    FIELD(mutant_result, ordinal, SIZE),
    FIELD(mutant_result, id, NAME),
    ITEMS(mutant_result, aliases, text_fields),
    ITEMS(mutant_result, unlisted_ids, text_fields),
    FIELD(mutant_result, mutator, NAME),
    FIELD(mutant_result, class_name, NAME),
    FIELD(mutant_result, description, NAME),
    FIELD(mutant_result, before, TEXT),
    FIELD(mutant_result, after, TEXT),
    FIELD(mutant_result, hash, NAME),
    FIELD(mutant_result, diff, TEXT),
    STRUCT(mutant_result, place, place_fields),
    ITEMS(mutant_result, callers, place_fields),
    NUMBER(mutant_result, status, STATUS_COUNT - 1),
    FIELD(mutant_result, reason, NAME),
    FIELD(mutant_result, evidence, TEXT),
    ITEMS(mutant_result, assumes, text_fields),
    FIELD(mutant_result, diagnosis, TEXT),
    FIELD(mutant_result, advice, TEXT),
    OPTIONAL(mutant_result, need, need_fields),
    FIELD(mutant_result, error, REAL),
    ITEMS(mutant_result, cells, cell_fields),
    FIELD(mutant_result, interpreter_only, FLAG),
    FIELD(mutant_result, off_device, TEXT),
    FIELD(mutant_result, is_known, FLAG),
    NUMBER(mutant_result, cpu_status, STATUS_COUNT - 1),
    NUMBER(mutant_result, cuda_status, STATUS_COUNT - 1),
    FIELD(mutant_result, disagrees, FLAG),
    {0},
};

static const struct field tolerance_fields[] = {
    STRUCT(stated_tolerance, place, place_fields),
    FIELD(stated_tolerance, text, NAME),
    FIELD(stated_tolerance, rtol, REAL),
    FIELD(stated_tolerance, atol, REAL),
    {0},
};

static const struct field input_fields[] = {
    FIELD(input_result, name, NAME),
    FIELD(input_result, hash, NAME),
    FIELD(input_result, expected_hash, NAME),
    FIELD(input_result, error, REAL),
    ITEMS(input_result, tolerances, tolerance_fields),
    {0},
};

static const struct field remark_fields[] = {
    STRUCT(remark, place, place_fields),
    FIELD(remark, subject, TEXT),
    FIELD(remark, text, TEXT),
    {0},
};

static const struct field broad_waiver_fields[] = {
    STRUCT(broad_waiver, remark, remark_fields),
    FIELD(broad_waiver, identity, NAME),
    FIELD(broad_waiver, is_needed, FLAG),
    FIELD(broad_waiver, is_home, FLAG),
    {0},
};

static const struct field defect_fields[] = {
    NUMBER(defect, kind, DEFECT_KIND_COUNT - 1),
    FIELD(defect, case_name, NAME),
    STRUCT(defect, place, place_fields),
    FIELD(defect, message, NAME),
    FIELD(defect, input, TEXT),
    FIELD(defect, is_test, FLAG),
    FIELD(defect, detail, TEXT),
    FIELD(defect, variant, TEXT),
    FIELD(defect, is_doubted, FLAG),
    FIELD(defect, is_sampled, FLAG),
    {0},
};

static const struct field scrutiny_fields[] = {
    FIELD(scrutiny, whole, SIZE),
    FIELD(scrutiny, sampled, SIZE),
    FIELD(scrutiny, passed_over, SIZE),
    {0},
};

static const struct field source_fields[] = {
    FIELD(source, path, NAME),
    FIELD(source, text, NAME),
    FIELD(source, is_listing, FLAG),
    {0},
};

static const struct field file_fields[] = {
    FIELD(hashed_file, path, NAME),
    FIELD(hashed_file, hash, NAME),
    {0},
};

static const struct field case_fields[] = {
    FIELD(case_result, ordinal, SIZE),
    FIELD(case_result, name, NAME),
    FIELD(case_result, path, NAME),
    FIELD(case_result, reference, TEXT),
    FIELD(case_result, exact, FLAG),
    FIELD(case_result, rtol, REAL),
    FIELD(case_result, atol, REAL),
    ITEMS(case_result, files, file_fields),
    ITEMS(case_result, inputs, input_fields),
    // Release 0.1 stored these two under other names than their members have.
    {"baseline", offsetof(struct case_result, original), FIELD_NUMBER, .largest = ORIGINAL_SKIPPED},
    {"baseline_remark", offsetof(struct case_result, original_remark), FIELD_STRUCT,
     .fields = remark_fields},
    FIELD(case_result, checks_nothing, FLAG),
    ITEMS(case_result, warnings, remark_fields),
    ITEMS(case_result, defects, defect_fields),
    ITEMS(case_result, stale_waivers, remark_fields),
    ITEMS(case_result, broad_waivers, broad_waiver_fields),
    ITEMS(case_result, notes, remark_fields),
    FIELD(case_result, is_triton, FLAG),
    FIELD(case_result, unpinned, SIZE),
    FIELD(case_result, mutant_total, SIZE),
    ITEMS(case_result, mutants, mutant_fields),
    ITEMS(case_result, sources, source_fields),
    FIELD(case_result, seconds, REAL),
    FIELD(case_result, from_cache, FLAG),
    {0},
};

static const struct field machine_fields[] = {
    FIELD(machine, gpu, TEXT),
    FIELD(machine, arch, TEXT),
    FIELD(machine, driver, TEXT),
    FIELD(machine, compiler, TEXT),
    {0},
};

static const struct field omission_fields[] = {
    FIELD(omission, name, NAME),
    FIELD(omission, cause, NAME),
    FIELD(omission, fails, FLAG),
    FIELD(omission, is_case, FLAG),
    {0},
};

static const struct field run_fields[] = {
    NUMBER(run_result, backend, BACKEND_BOTH),
    STRUCT(run_result, machine, machine_fields),
    FIELD(run_result, tool_version, NAME),
    FIELD(run_result, tool_hash, NAME),
    FIELD(run_result, work_hash, NAME),
    ITEMS(run_result, options, text_fields),
    FIELD(run_result, narrowed, FLAG),
    FIELD(run_result, whole_corpus, FLAG),
    FIELD(run_result, interrupted, FLAG),
    NUMBER(run_result, shard, INT_MAX),
    NUMBER(run_result, shard_count, INT_MAX),
    FIELD(run_result, case_total, SIZE),
    ITEMS(run_result, cases, case_fields),
    FIELD(run_result, is_compared, FLAG),
    ITEMS(run_result, fixed, text_fields),
    FIELD(run_result, seconds, REAL),
    FIELD(run_result, compiler_seconds, REAL),
    ITEMS(run_result, left_out, omission_fields),
    FIELD(run_result, working_folder, TEXT),
    FIELD(run_result, since, TEXT),
    ITEMS(run_result, defects, defect_fields),
    ITEMS(run_result, never_launched, remark_fields),
    ITEMS(run_result, command, text_fields),
    OPTIONAL(run_result, scrutiny, scrutiny_fields),
    {0},
};

static json_t *write_struct(const struct field *fields, const char *object);

static json_t *write_list(const struct field *field, const void *member) {
    any_list list;
    memcpy(&list, member, sizeof list);
    json_t *array = list.count ? json_array() : NULL;
    for (size_t i = 0; i < list.count; i++) {
        json_array_append_new(array,
                              write_struct(field->fields, list.items + i * field->item_size));
    }
    return array;
}

// NULL for a field that is zero.
static json_t *write_field(const struct field *field, const void *member) {
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_NAME:
        return *(const char *const *)member ? json_from_text(*(const char *const *)member) : NULL;
    case FIELD_FLAG:
        return *(const bool *)member ? json_true() : NULL;
    case FIELD_NUMBER:
        return *(const int *)member ? json_integer(*(const int *)member) : NULL;
    case FIELD_SIZE:
        return *(const size_t *)member ? json_integer((json_int_t)(*(const size_t *)member)) : NULL;
    case FIELD_REAL:
        return *(const double *)member != 0 ? json_from_double(*(const double *)member) : NULL;
    case FIELD_STRUCT:
        return write_struct(field->fields, member);
    default:
        return write_list(field, member);
    }
}

static json_t *write_struct(const struct field *fields, const char *object) {
    json_t *json = json_object();
    for (const struct field *field = fields; field->name; field++) {
        json_t *value = write_field(field, object + field->offset);
        if (field->is_optional && json_object_size(value) == 0) {
            json_decref(value);
        } else if (value) {
            json_object_set_new_nocheck(json, field->name, value);
        }
    }
    return json;
}

static void write_document(const struct field *fields, const void *object, struct buffer *text) {
    json_t *document = write_struct(fields, object);
    json_object_set_new(document, "version", json_integer(RECORD_VERSION));
    json_append_document(text, document, JSON_COMPACT);
}

void record_write_case(const struct case_result *result, struct buffer *text) {
    write_document(case_fields, result, text);
}

void record_write_run(const struct run_result *result, struct buffer *text) {
    write_document(run_fields, result, text);
}

struct reading {
    struct arena *arena;
    const char *wrong; // the innermost field that is not as it must be
};

static bool read_struct(struct reading *reading, const struct field *fields, const json_t *json,
                        char *object);

static bool read_list(struct reading *reading, const struct field *field, const json_t *json,
                      void *member) {
    size_t count = json_array_size(json);
    any_list list = {arena_alloc(reading->arena, count, field->item_size), count, count};
    memcpy(member, &list, sizeof list);
    bool ok = json_is_array(json);
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_struct(reading, field->fields, json_array_get(json, i),
                         list.items + i * field->item_size);
    }
    return ok;
}

static bool read_field(struct reading *reading, const struct field *field, const json_t *json,
                       void *member) {
    json_int_t integer = json_is_integer(json) ? json_integer_value(json) : -1;
    switch (field->kind) {
    case FIELD_TEXT:
    case FIELD_NAME:
        *(const char **)member = arena_string(reading->arena, json_string_value(json));
        return json_is_string(json);
    case FIELD_FLAG:
        *(bool *)member = json_is_true(json);
        return json_is_boolean(json);
    case FIELD_NUMBER:
        *(int *)member = (int)integer;
        return integer >= 0 && integer <= field->largest;
    case FIELD_SIZE:
        *(size_t *)member = (size_t)integer;
        return integer >= 0;
    case FIELD_REAL:
        *(double *)member = json_is_null(json) ? INFINITY : json_number_value(json);
        return json_is_null(json) || json_is_number(json);
    case FIELD_STRUCT:
        return read_struct(reading, field->fields, json, member);
    default:
        return read_list(reading, field, json, member);
    }
}

static bool read_struct(struct reading *reading, const struct field *fields, const json_t *json,
                        char *object) {
    for (const struct field *field = fields; field->name; field++) {
        const json_t *value = json_object_get(json, field->name);
        if (value ? !read_field(reading, field, value, object + field->offset)
                  : field->kind == FIELD_NAME) {
            reading->wrong = reading->wrong ? reading->wrong : field->name;
            return false;
        }
    }
    return json_is_object(json);
}

// Reports index a mutant's cells by input.
static bool check_cells(const char *path, const struct case_result *result, struct error *error) {
    LIST_EACH (mutant, result->mutants) {
        if (mutant->cells.count != 0 && mutant->cells.count != result->inputs.count) {
            return error_at(error, path, 0, 0, "%s does not have one cell for each input",
                            mutant->id);
        }
    }
    return true;
}

// The key of a cache entry has the hash of the program that wrote it, so its version is this one.
bool record_read_case(const struct buffer *text, struct case_result *result) {
    json_t *document = json_loadb(buffer_string(text), text->size, 0, NULL);
    bool ok =
        read_struct(&(struct reading){&result->arena, NULL}, case_fields, document, (char *)result);
    json_decref(document);
    return ok && check_cells("", result, &(struct error){0});
}

bool record_read_run(const char *path, struct run_result *result, struct error *error) {
    struct reading reading = {.arena = &result->arena};
    json_t *document = json_read_file(path, RECORD_VERSION, error);
    bool ok = document &&
              (read_struct(&reading, run_fields, document, (char *)result) ||
               error_at(error, path, 0, 0, "the field '%s' is missing or damaged", reading.wrong));
    json_decref(document);
    for (size_t i = 0; ok && i < result->cases.count; i++) {
        ok = check_cells(path, &result->cases.items[i], error);
    }
    return ok;
}
