#include "result/defect.h"

#include <string.h>

const struct defect_info defect_table[DEFECT_KIND_COUNT] = {
    [DEFECT_STRAY_READ] = {"stray-read", true, "The unmutated kernel reads outside its arrays.",
                           "Mask the access, or mend its index."},
    [DEFECT_STRAY_WRITE] = {"stray-write", true, "The unmutated kernel writes outside its arrays.",
                            "Mask the access, or mend its index."},
    [DEFECT_UNDEFINED] = {"undefined", true, "The unmutated kernel has undefined behaviour.",
                          "Guard the op, or launch it only on values that it is defined for."},
    [DEFECT_RACE] = {"race", true,
                     "Two accesses of the unmutated kernel touch one element in no fixed order.",
                     "Give each block its own elements, or make both accesses atomic."},
    [DEFECT_UNDETERMINED_LANES] = {"undetermined-lanes", true,
                                   "An output depends on lanes that a load leaves undetermined.",
                                   "Give the load a padding value, or select those lanes away."},
    [DEFECT_OVERLAP] = {"overlap", true,
                        "The unmutated kernel writes an array that overlaps another, which its "
                        "front end assumes that it does not.",
                        "Give the kernel arrays that are apart, or one parameter for both."},
    [DEFECT_FAILS_INPUT] = {"fails-input", true,
                            "The reference rejects the unmutated kernel inside its domain.",
                            "Mend the kernel, the tolerance or the domain, whichever is wrong."},
    [DEFECT_FAILS_VARIANT] = {"fails-variant", false,
                              "The unmutated kernel fails a variant of its test.",
                              "Mend the kernel, or make its wrapper refuse such an input."},
    [DEFECT_LARGE_ERROR] = {"large-error", false,
                            "The unmutated kernel's error is far above what its types explain.",
                            "Look for a value that is rounded too early."},
};

static struct defect *find(const defect_list *list, enum defect_kind kind, struct place place) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].kind == kind && place_compare(list->items[i].place, place) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

bool defect_is_listed(const defect_list *list, enum defect_kind kind, struct place place) {
    return find(list, kind, place);
}

bool defect_is_settled(const defect_list *list, enum defect_kind kind, struct place place) {
    const struct defect *listed = find(list, kind, place);
    return listed && !listed->is_doubted;
}

void defect_add(struct arena *arena, defect_list *list, struct defect defect) {
    struct defect *listed = find(list, defect.kind, defect.place);
    if (listed && (defect.is_doubted || !listed->is_doubted)) {
        return;
    }
    const char **strings[] = {&defect.case_name, &defect.place.file, &defect.message,
                              &defect.input,     &defect.detail,     &defect.variant};
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        *strings[i] = arena_string(arena, *strings[i]);
    }
    if (listed) {
        *listed = defect;
    } else {
        LIST_ADD(arena, *list, defect);
    }
}

// A rerun of a test knows only the function to blame, where its ordinary run knows the line, and
// whether a race comes of an overlap.
static bool is_covered(const struct run_result *run, const struct defect *defect) {
    LIST_EACH (own, run->defects) {
        bool is_cause = own->kind == DEFECT_OVERLAP && defect->kind == DEFECT_RACE;
        if ((own->kind == defect->kind || is_cause) &&
            strcmp(own->case_name, defect->case_name) == 0) {
            return true;
        }
    }
    return false;
}

defect_list defect_list_all(struct arena *arena, const struct run_result *run) {
    defect_list all = {0};
    LIST_EACH (defect, run->defects) {
        LIST_ADD(arena, all, *defect);
    }
    LIST_EACH (result, run->cases) {
        LIST_EACH (defect, result->defects) {
            if (!is_covered(run, defect)) {
                LIST_ADD(arena, all, *defect);
            }
        }
    }
    return all;
}

// A warning of harm starts with the harm's name.
bool defect_covers_warning(const struct case_result *result, const struct remark *warning) {
    LIST_EACH (defect, result->defects) {
        const char *name = defect_table[defect->kind].name;
        if (warning->text && strncmp(warning->text, name, strlen(name)) == 0) {
            return true;
        }
    }
    return false;
}

bool defect_is_certain(const struct defect *defect) {
    return defect_table[defect->kind].is_certain && !defect->is_doubted;
}

bool defect_fails(const struct run_result *run, const struct defect *defect) {
    return run->is_strict && defect_is_certain(defect);
}

bool defect_fails_run(const struct run_result *run) {
    struct arena arena = {0};
    defect_list all = defect_list_all(&arena, run);
    bool fails = false;
    LIST_EACH (defect, all) {
        fails |= defect_fails(run, defect);
    }
    arena_free(&arena);
    return fails;
}
