#include "result/wording.h"

#include "base/buffer.h"

#include <math.h>

enum {
    MOST_NAMED = 6, // of any list in a sentence
    // A tolerance that is this many times smaller than an error rejects it, with room for both of
    // its terms.
    TOLERANCE_MARGIN = 3,
};

// No tolerance is suggested for a larger one, though it would kill the mutant.
static const double widest_error = 0.1;

struct wording {
    struct arena *arena;
    struct gap *gap;
    clue_list clues;  // of the survivors that are of the finding's kind, each name once
    const char *test; // "test" or "input"
    const char *a_test;
};

#define SAY(wording, ...) arena_format((wording)->arena, __VA_ARGS__)

static void add_once(struct wording *wording, name_list *names, const char *name) {
    if (name && !list_has_name(names, name)) {
        LIST_ADD(wording->arena, *names, name);
    }
}

// "a, b and c", or "a, b, c and 5 more".
static const char *join(struct wording *wording, name_list names, const char *between,
                        const char *last) {
    struct buffer text = {0};
    size_t shown = names.count <= MOST_NAMED ? names.count : MOST_NAMED - 1;
    for (size_t i = 0; i < shown; i++) {
        buffer_format(&text, "%s%s",
                      !i                     ? ""
                      : i + 1 == names.count ? last
                                             : between,
                      names.items[i]);
    }
    if (shown < names.count) {
        buffer_format(&text, "%s%zu more", last, names.count - shown);
    }
    const char *joined = arena_string(wording->arena, buffer_string(&text));
    buffer_free(&text);
    return joined;
}

static const char *clue_names(struct wording *wording, const char *last, const char *if_none) {
    name_list names = {0};
    LIST_EACH (clue, wording->clues) {
        add_once(wording, &names, clue->name);
    }
    return names.count ? join(wording, names, ", ", last) : if_none;
}

// "x and y are 64; z is 1", from what was seen or from what is wanted. Empty if there is none.
static const char *clue_values(struct wording *wording, bool wanted, const char *singular,
                               const char *plural) {
    name_list values = {0};
    name_list phrases = {0};
    LIST_EACH (clue, wording->clues) {
        add_once(wording, &values, wanted ? clue->wanted : clue->seen);
    }
    LIST_EACH (value, values) {
        name_list names = {0};
        LIST_EACH (clue, wording->clues) {
            const char *own = wanted ? clue->wanted : clue->seen;
            add_once(wording, &names, own && strcmp(own, *value) == 0 ? clue->name : NULL);
        }
        bool is_equation = strcmp(plural, "=") == 0 && names.count <= MOST_NAMED;
        const char *subject =
            is_equation ? join(wording, names, " = ", " = ") : join(wording, names, ", ", " and ");
        add_once(wording, &phrases,
                 SAY(wording, "%s %s %s", subject, names.count == 1 ? singular : plural, *value));
    }
    return join(wording, phrases, "; ", "; ");
}

// What was seen, as the start of a remedy.
static const char *preamble(struct wording *wording, const char *singular, const char *plural) {
    const char *seen = clue_values(wording, false, singular, plural);
    return *seen ? SAY(wording, "%s: ", seen) : "";
}

// Globs are offered only if they cover no survivor of another finding.
static const char *waive(struct wording *wording) {
    const struct gap *gap = wording->gap;
    name_list mutators = {0};
    name_list globs = {0};
    LIST_EACH (survivor, gap->survivors) {
        add_once(wording, &mutators, (*survivor)->mutator);
        const char *id = (*survivor)->id;
        const char *site = strrchr(id, '/');
        add_once(wording, &globs, SAY(wording, "%.*s/*", site ? (int)(site - id) : 0, id));
    }
    size_t covered = 0;
    LIST_EACH (mutant, gap->result->mutants) {
        covered += mutant->status == STATUS_SURVIVED && list_has_name(&mutators, mutant->mutator);
    }
    return gap->survivors.count == 1 ? SAY(wording, "waive %s", gap->survivors.items[0]->id)
           : covered == gap->survivors.count && globs.count <= 2
               ? SAY(wording, "waive %s", join(wording, globs, ", ", " and "))
               : "waive them";
}

// To one digit, downwards.
static double round_down(double value) {
    double unit = pow(10, floor(log10(value)));
    return floor(value / unit) * unit;
}

static const char *output_name(struct wording *wording, const struct need *need) {
    return need->type ? SAY(wording, "%s (%s)", need->output, need->type) : need->output;
}

// How to compare one output so that each survivor which changes it fails.
static const char *comparison(struct wording *wording, const char *output) {
    const struct need *least = NULL;
    double change = INFINITY;
    double magnitude = INFINITY;
    LIST_EACH (survivor, wording->gap->survivors) {
        const struct need *need = &(*survivor)->need;
        if (need->output && strcmp(output_name(wording, need), output) == 0) {
            bool is_less =
                !least || need->change * least->magnitude < least->change * need->magnitude;
            least = is_less || isinf(least->change) ? need : least;
            change = fmin(change, need->change);
            magnitude = need->magnitude > 0 ? fmin(magnitude, need->magnitude) : magnitude;
        }
    }
    if (!least || !least->type || isinf(change)) {
        return SAY(wording, least && least->type ? "%s" : "%s exactly", output);
    }
    double relative = least->change / least->magnitude;
    if (relative > widest_error) {
        relative = widest_error;
        change = fmin(change, widest_error * widest_error * magnitude);
    }
    return SAY(wording, "%s with rtol=%g and atol=%g", output,
               round_down(relative / TOLERANCE_MARGIN), round_down(change / TOLERANCE_MARGIN));
}

static void describe_changes(struct wording *wording) {
    struct gap *gap = wording->gap;
    const struct need *most = &gap->survivors.items[0]->need;
    name_list outputs = {0};
    name_list comparisons = {0};
    LIST_EACH (survivor, gap->survivors) {
        const struct need *need = &(*survivor)->need;
        add_once(wording, &outputs, need->output ? output_name(wording, need) : NULL);
        most = need->change / need->magnitude > most->change / most->magnitude ? need : most;
    }
    LIST_EACH (output, outputs) {
        add_once(wording, &comparisons, comparison(wording, *output));
    }
    const char *test = most->test && strstr(most->test, "::") ? strstr(most->test, "::") + 2
                       : most->test                           ? most->test
                                                              : "a test";
    gap->title =
        isinf(most->change)
            ? SAY(wording, "%s passes when %s gains or loses a NaN or an infinity", test,
                  most->output)
            : SAY(wording, "%s passes when %s is off by %.2g, where its largest value is %.2g",
                  test, most->output, most->change, most->magnitude);
    gap->remedy = SAY(wording,
                      gap->kind == NEED_CHECK
                          ? "against an independent reference, compare every element of %s"
                          : "compare %s, or tighter",
                      join(wording, comparisons, "; ", "; "));
}

static void describe_tolerance(struct wording *wording) {
    struct gap *gap = wording->gap;
    const struct case_result *result = gap->result;
    double least = INFINITY;
    double most = 0;
    LIST_EACH (survivor, gap->survivors) {
        least = fmin(least, (*survivor)->error);
        most = fmax(most, (*survivor)->error);
    }
    gap->title =
        SAY(wording,
            "rtol %g and atol %g hide errors of up to %.3g%% of that tolerance; the "
            "original needs %.2g%%",
            result->rtol, result->atol, 100 * most, 100 * case_result_original_error(result));
    double scale = round_down(least / TOLERANCE_MARGIN);
    gap->remedy = SAY(wording, "try tolerance: {rtol: %g, atol: %g}", scale * result->rtol,
                      scale * result->atol);
}

static void describe_unreached(struct wording *wording) {
    name_list lines = {0};
    LIST_EACH (survivor, wording->gap->survivors) {
        add_once(wording, &lines, SAY(wording, "%d", (*survivor)->place.line));
    }
    wording->gap->title = SAY(wording, "no %s runs line%s %s", wording->test,
                              lines.count == 1 ? "" : "s", join(wording, lines, ", ", " and "));
    wording->gap->remedy =
        SAY(wording, "add %s that takes that branch, or enters that loop", wording->a_test);
}

// A survivor that needs more than the size has advice of its own.
static void describe_partial_tile(struct wording *wording) {
    struct gap *gap = wording->gap;
    const char *usual = need_table[NEED_PARTIAL_TILE].help;
    const char *wanted = clue_values(wording, true, "=", "=");
    name_list parts = {0};
    add_once(wording, &parts,
             *wanted ? SAY(wording, "add %s with %s", wording->a_test, wanted) : usual);
    LIST_EACH (survivor, gap->survivors) {
        const char *advice = (*survivor)->advice;
        bool is_own =
            advice && need_kind_of(&(*survivor)->need) == gap->kind && strcmp(advice, usual) != 0;
        add_once(wording, &parts, is_own ? advice : NULL);
    }
    gap->title = SAY(wording, "no %s has a partial tile: %s", wording->test,
                     clue_values(wording, false, "is", "are"));
    gap->remedy = join(wording, parts, "; ", "; ");
}

// Each clue is a loop, and says what its bounds come from.
static void describe_trips(struct wording *wording) {
    name_list bounds = {0};
    name_list sizes = {0};
    LIST_EACH (clue, wording->clues) {
        for (const char *at = clue->seen; at && *at; at += strspn(at, "; ")) {
            size_t length = strcspn(at, ";");
            add_once(wording, &bounds, arena_substring(wording->arena, at, length));
            at += length;
        }
        add_once(wording, &sizes, clue->wanted);
    }
    const char *example =
        sizes.count ? SAY(wording, ", such as %s", join(wording, sizes, ", ", " and ")) : "";
    wording->gap->title = SAY(wording, "no %s makes a second trip of the loop at line %s",
                              wording->test, clue_names(wording, " or ", "0"));
    wording->gap->remedy =
        bounds.count ? SAY(wording, "%s: add %s large enough for three trips%s",
                           join(wording, bounds, "; ", "; "), wording->a_test, example)
                     : SAY(wording,
                           "its bounds are constants: add %s whose sizes or tile give it three "
                           "trips; if no caller's can, remove the loop",
                           wording->a_test);
}

static void describe_values(struct wording *wording) {
    name_list advice = {0};
    LIST_EACH (survivor, wording->gap->survivors) {
        add_once(wording, &advice, (*survivor)->advice);
    }
    wording->gap->title = SAY(wording, "the values of %s hide these changes",
                              clue_names(wording, " and ", SAY(wording, "the %ss", wording->test)));
    wording->gap->remedy =
        SAY(wording, "%s%s", preamble(wording, "lies", "lie"), join(wording, advice, "; ", "; "));
}

static void describe_other(struct wording *wording) {
    const struct mutant_result *first = wording->gap->survivors.items[0];
    wording->gap->title =
        SAY(wording, "every %s passes when %s", wording->test, first->description);
    wording->gap->remedy = first->advice ? first->advice : need_table[NEED_OTHER].help;
}

static void describe_rounding(struct wording *wording) {
    name_list outputs = {0};
    bool is_narrow = false;
    LIST_EACH (survivor, wording->gap->survivors) {
        const struct need *need = &(*survivor)->need;
        add_once(wording, &outputs, need->output ? output_name(wording, need) : NULL);
        is_narrow |= need->type && !strstr(need->type, "32") && !strstr(need->type, "64");
    }
    wording->gap->title =
        SAY(wording, "the changes to %s are no larger than rounding errors",
            outputs.count ? join(wording, outputs, ", ", " and ") : "the outputs");
    wording->gap->remedy =
        SAY(wording, "%s; otherwise %s",
            is_narrow ? "run the same shapes in float32, if that takes the same code"
            : case_result_is_function(wording->gap->result)
                ? "add values that cancel or differ widely in size, which make such errors grow"
                : "`tileref-mutate audit` looks for inputs that make such errors grow",
            waive(wording));
}

// The kinds whose words are a sentence around their clues.
static void describe_by_clues(struct wording *wording) {
    struct gap *gap = wording->gap;
    const char *test = wording->test;
    const char *a_test = wording->a_test;
    switch (gap->kind) {
    case NEED_LARGE_VALUES:
        gap->title =
            SAY(wording, "no %s has values large enough to overflow the exponential", test);
        gap->remedy =
            SAY(wording,
                "%sadd rows whose first element is 1000 above the rest%s, and rows "
                "whose last is%s",
                preamble(wording, "lies", "lie"),
                wording->clues.count == 1 ? "" : " where they reach the exponential",
                case_result_is_function(gap->result) ? "" : ", if the domain allows that");
        break;
    case NEED_VARIED_ARRAY:
        gap->title = SAY(wording, "in every %s, %s", test,
                         clue_values(wording, false, "holds only", "hold only"));
        gap->remedy = SAY(wording, "fill %s with random values", clue_names(wording, " and ", ""));
        break;
    case NEED_SIZES:
        gap->title = "the tested sizes hide changes to the index arithmetic";
        gap->remedy = SAY(wording,
                          "%sadd %s with several times as many tiles on each axis, and sizes that "
                          "differ from one another",
                          preamble(wording, "is", "are"), a_test);
        break;
    case NEED_SCALAR:
        gap->title =
            SAY(wording, "in every %s, %s", test, clue_values(wording, false, "is", "are"));
        gap->remedy = SAY(wording, "add %s with a clearly different %s", a_test,
                          clue_names(wording, " and ", "value"));
        break;
    case NEED_SMALL_VALUES:
        gap->title = SAY(wording, "no %s has values so small that the epsilon matters", test);
        gap->remedy = *clue_values(wording, true, "", "")
                          ? SAY(wording, "%sadd %s with %s", preamble(wording, "lies", "lie"),
                                a_test, clue_values(wording, true, "scaled by", "scaled by"))
                          : need_table[gap->kind].help;
        break;
    case NEED_CONTRACT:
        gap->title = "only a launch that no test or variant made would show these changes";
        gap->remedy = need_table[gap->kind].help;
        break;
    case NEED_STRIDES:
        gap->title = SAY(wording, "no %s passes %s with gaps between its rows", test,
                         clue_names(wording, " or ", "an array"));
        gap->remedy = SAY(wording, "%s; if the caller always makes them contiguous, %s",
                          case_result_is_function(gap->result)
                              ? "pass slices of wider arrays, as in wide[..., :n]"
                              : "add an input whose strides are larger than its sizes",
                          waive(wording));
        break;
    case NEED_KEPT_INPUTS:
        gap->title = SAY(wording, "no %s checks that the kernel leaves its inputs unchanged", test);
        gap->remedy = SAY(wording, "copy %s before the launch, and compare after it",
                          clue_names(wording, " and ", "the inputs"));
        break;
    case NEED_FAILED_BOUND:
        gap->title = SAY(wording, "a bounds check never fails: no index reaches %s",
                         clue_names(wording, " or ", "its bound"));
        gap->remedy =
            SAY(wording,
                "if a caller may launch more blocks or rows than that, add such %s; otherwise %s",
                a_test, waive(wording));
        break;
    case NEED_NEGATIVE_INDEX:
        gap->title = "only a negative index would show these changes";
        gap->remedy =
            SAY(wording,
                "if a legal size or scalar makes the index negative, add such %s; otherwise %s",
                a_test, waive(wording));
        break;
    default:
        gap->title = "these change only lanes or trips that reach no output";
        gap->remedy =
            SAY(wording,
                "if a caller may pass arrays of unequal sizes, or with data past the end, "
                "add such %s; otherwise %s",
                a_test, waive(wording));
    }
}

// The user's own names go before phrases such as "the grid".
static int by_name(const void *first, const void *second) {
    const char *a = ((const struct clue *)first)->name;
    const char *b = ((const struct clue *)second)->name;
    int order = !strchr(b, ' ') - !strchr(a, ' ');
    return order ? order : strcmp(a, b);
}

void wording_describe(struct arena *arena, struct gap *gap) {
    bool has_tests = case_result_is_function(gap->result);
    struct wording wording = {arena, gap, .test = has_tests ? "test" : "input",
                              .a_test = has_tests ? "a test" : "an input"};
    LIST_EACH (survivor, gap->survivors) {
        LIST_EACH (clue, (*survivor)->need.clues) {
            if (need_kind_of(&(*survivor)->need) == gap->kind &&
                !LIST_FIND_NAMED(wording.clues, clue->name)) {
                LIST_ADD(arena, wording.clues, *clue);
            }
        }
    }
    LIST_SORT(wording.clues, by_name);
    static void (*const own[NEED_KIND_COUNT])(struct wording *) = {
        [NEED_CHECK] = describe_changes,       [NEED_BRANCH] = describe_unreached,
        [NEED_TOLERANCE] = describe_tolerance, [NEED_PARTIAL_TILE] = describe_partial_tile,
        [NEED_TRIPS] = describe_trips,         [NEED_VALUES] = describe_values,
        [NEED_OTHER] = describe_other,         [NEED_ROUNDING] = describe_rounding,
    };
    if (gap->kind == NEED_TOLERANCE && has_tests) {
        describe_changes(&wording);
    } else {
        (own[gap->kind] ? own[gap->kind] : describe_by_clues)(&wording);
    }
}

void wording_describe_rest(struct arena *arena, struct gap *rest, const struct gap *parts,
                           size_t count) {
    struct buffer remedy = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(&remedy, "%s%s (%zu): %s", i ? "\n" : "", parts[i].title,
                      parts[i].survivors.count, parts[i].remedy);
    }
    rest->title = arena_format(arena, "the rest, of %zu lesser causes", count);
    rest->remedy = arena_string(arena, remedy.data);
    buffer_free(&remedy);
}
