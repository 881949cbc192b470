#include "report/json.h"

#include "report/defects.h"
#include "result/defect.h"
#include "result/omission.h"

enum {
    REPORT_VERSION = 1,
};

static json_t *location(struct place place) {
    return json_pack("{so si si}", "file", json_from_text(place.file), "line", place.line, "column",
                     place.column);
}

static json_t *remark(const struct remark *remark, const char *subject) {
    json_t *object = json_object();
    json_set_text_if_any(object, subject, remark->subject);
    json_set_text(object, "message", remark->text);
    json_object_set_new(object, "location", location(remark->place));
    return object;
}

static json_t *remarks(const remark_list *list, const char *subject) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        json_array_append_new(array, remark(&list->items[i], subject));
    }
    return array;
}

json_t *report_json_summary(const struct tally *tally) {
    json_t *object = json_object();
    json_set_count(object, "cases", tally->cases);
    json_set_count(object, "mutants", tally->mutants);
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        json_set_count(object, status_name(status), tally->by_status[status]);
    }
    return object;
}

json_t *report_json_killers(const struct case_result *result, const struct mutant_result *mutant) {
    json_t *names = json_array();
    for (size_t i = 0; status_detects(mutant->status) && i < mutant->cells.count; i++) {
        if (mutant->cells.items[i].detects) {
            json_array_append_new(names, json_from_text(result->inputs.items[i].name));
        }
    }
    return names;
}

static json_t *mutant(const struct run_result *run, const struct case_result *result,
                      const struct mutant_result *mutant) {
    json_t *object = json_object();
    json_set_text(object, "id", mutant->id);
    json_object_set_new(object, "aliases", json_from_names(&mutant->aliases));
    json_set_text(object, "mutator", mutant->mutator);
    json_set_text(object, "class", mutant->class_name);
    json_set_text(object, "description", mutant->description);
    json_set_text_if_any(object, "before", mutant->before);
    json_set_text_if_any(object, "after", mutant->after);
    json_object_set_new(object, "location", location(mutant->place));
    if (mutant->callers.count) {
        json_t *callers = json_set_array(object, "called_from");
        for (size_t i = 0; i < mutant->callers.count; i++) {
            json_array_append_new(callers, location(mutant->callers.items[i]));
        }
    }
    json_set_text(object, "status", status_name(mutant->status));
    json_set_text(object, "reason", mutant->reason);
    json_object_set_new(object, "killed_by", report_json_killers(result, mutant));
    json_set_text_if_any(object, "evidence", mutant->evidence);
    if (mutant->status == STATUS_EQUIVALENT) {
        json_object_set_new(object, "assumes", json_from_names(&mutant->assumes));
    }
    json_set_text_if_any(object, "diagnosis", mutant->diagnosis);
    json_set_text_if_any(object, "advice", mutant->advice);
    if (mutant->diagnosis) {
        json_object_set_new(object, "error", json_from_double(mutant->error));
    }
    json_set_text_if_any(object, "judged_on_interpreter", mutant->off_device);
    if (run->backend == BACKEND_BOTH) {
        json_object_set_new(object, "backends",
                            json_pack("{ss ss}", "cpu", status_name(mutant->cpu_status), "cuda",
                                      status_name(mutant->cuda_status)));
    }
    if (mutant->disagrees) {
        json_object_set_new(object, "disagreement", json_true());
    }
    return object;
}

static json_t *one_input(const struct input_result *input) {
    json_t *object = json_pack("{so so}", "name", json_from_text(input->name), "error",
                               json_from_double(input->error));
    json_t *tolerances = input->tolerances.count ? json_set_array(object, "tolerances") : NULL;
    LIST_EACH (each, input->tolerances) {
        json_array_append_new(tolerances, json_pack("{so so}", "text", json_from_text(each->text),
                                                    "location", location(each->place)));
    }
    return object;
}

static json_t *one_case(const struct run_result *run, const struct case_result *result) {
    json_t *object = json_object();
    json_set_text(object, "name", result->name);
    json_set_text(object, "file", result->path);
    json_set_text(object, "reference", result->reference);
    json_set_text(object, "baseline", original_status_name(result->original));
    if (result->original != ORIGINAL_ACCEPTED) {
        json_object_set_new(object, "baseline_cause", remark(&result->original_remark, "input"));
    }
    json_object_set_new(object, "certified", json_boolean(tally_certifies_case(run, result)));
    json_object_set_new(object, "checks_nothing", json_boolean(result->checks_nothing));
    json_set_text_if_any(object, "translated_from", result->is_triton ? "triton" : NULL);
    json_set_count(object, "unpinned_sites", result->unpinned);
    json_t *inputs = json_set_array(object, "inputs");
    LIST_EACH (input, result->inputs) {
        json_array_append_new(inputs, one_input(input));
    }
    json_object_set_new(object, "warnings", remarks(&result->warnings, "input"));
    json_object_set_new(object, "stale_waivers", remarks(&result->stale_waivers, "mutant"));
    json_object_set_new(object, "notes", remarks(&result->notes, "mutant"));
    json_t *mutants = json_set_array(object, "mutants");
    for (size_t i = 0; i < result->mutants.count; i++) {
        json_array_append_new(mutants, mutant(run, result, &result->mutants.items[i]));
    }
    return object;
}

json_t *report_json_device(const struct machine *machine) {
    json_t *object = json_object();
    json_set_text(object, "gpu", machine->gpu);
    json_set_text(object, "arch", machine->arch);
    json_set_text(object, "driver", machine->driver);
    json_set_text(object, "tileiras", machine->compiler);
    return object;
}

static json_t *never_launched(const struct run_result *run) {
    json_t *array = json_array();
    LIST_EACH (kernel, run->never_launched) {
        json_array_append_new(array, json_pack("{so so}", "name", json_from_text(kernel->subject),
                                               "location", location(kernel->place)));
    }
    return array;
}

json_t *report_json_left_out(const struct run_result *run) {
    struct arena arena = {0};
    omission_list omissions = omission_list_all(&arena, run);
    json_t *array = json_array();
    LIST_EACH (omission, omissions) {
        json_array_append_new(array, json_pack("{so so sb}", "name", json_from_text(omission->name),
                                               "cause", json_from_text(omission->cause), "fails",
                                               omission->fails));
    }
    arena_free(&arena);
    return array;
}

json_t *report_json_defects(const struct run_result *run) {
    struct arena arena = {0};
    defect_list all = defect_list_all(&arena, run);
    json_t *array = json_array();
    LIST_EACH (defect, all) {
        const struct defect_info *info = &defect_table[defect->kind];
        json_t *object =
            json_pack("{ss sb}", "kind", info->name, "certain", defect_is_certain(defect));
        json_set_text(object, "case", defect->case_name);
        json_object_set_new(object, "location", location(defect->place));
        json_set_text(object, "evidence", defects_evidence(&arena, defect));
        json_set_text(object, "input", defect->input);
        if (defect->is_test) {
            json_set_text(object, "test", defect->input);
        }
        json_set_text_if_any(object, "variant", defect->variant);
        if (defect->is_sampled) {
            json_object_set_new(object, "sampled", json_true());
        }
        json_array_append_new(array, object);
    }
    arena_free(&arena);
    return array;
}

json_t *report_json_finding(const struct gap *gap) {
    json_t *object = json_pack("{ss}", "kind", need_table[gap->kind].name);
    json_set_text(object, "title", gap->title);
    json_set_text(object, "case", gap->result->name);
    json_object_set_new(object, "location", location(gap_place(gap)));
    json_t *ids = json_set_array(object, "mutants");
    LIST_EACH (survivor, gap->survivors) {
        json_array_append_new(ids, json_from_text((*survivor)->id));
    }
    json_set_text(object, "remedy", gap->remedy);
    json_object_set_new(object, "verified", json_boolean(gap->is_verified));
    return object;
}

static json_t *findings(const struct run_result *run) {
    struct arena arena = {0};
    gap_list gaps = gaps_of_run(&arena, run);
    json_t *array = json_array();
    LIST_EACH (gap, gaps) {
        json_array_append_new(array, report_json_finding(gap));
    }
    arena_free(&arena);
    return array;
}

static json_t *comparison(const struct run_result *run) {
    json_t *fresh = json_array();
    json_t *known = json_array();
    for (size_t c = 0; c < run->cases.count; c++) {
        LIST_EACH (each, run->cases.items[c].mutants) {
            if (each->status == STATUS_SURVIVED) {
                json_array_append_new(each->is_known ? known : fresh, json_from_text(each->id));
            }
        }
    }
    return json_pack("{so so so}", "new", fresh, "fixed", json_from_names(&run->fixed),
                     "still_there", known);
}

void report_json(const struct run_result *run, struct buffer *text) {
    struct tally tally = tally_run(run);
    json_t *report =
        json_pack("{si so ss}", "version", REPORT_VERSION, "release",
                  json_from_text(run->tool_version), "backend", backend_name(run->backend));
    if (run->backend & BACKEND_CUDA) {
        json_object_set_new(report, "device", report_json_device(&run->machine));
    }
    json_object_set_new(report, "certified", json_boolean(tally_certifies_run(run)));
    json_object_set_new(report, "narrowed", json_boolean(run->narrowed));
    json_object_set_new(report, "interrupted", json_boolean(run->interrupted));
    if (run->shard_count) {
        json_object_set_new(report, "shard",
                            json_pack("{si si}", "index", run->shard, "count", run->shard_count));
    }
    json_object_set_new(report, "summary", report_json_summary(&tally));
    json_object_set_new(report, "score",
                        tally_live(&tally) ? json_real(tally_score(&tally)) : json_null());
    json_set_count(report, "trapped_only_by_interpreter", tally.interpreter_only);
    json_set_count(report, "disagreements", tally.disagreements);
    if (run->is_compared) {
        json_object_set_new(report, "against_baseline", comparison(run));
    }
    json_object_set_new(report, "defects", report_json_defects(run));
    const struct scrutiny *scrutiny = &run->scrutiny;
    if (scrutiny->sampled || scrutiny->passed_over) {
        json_object_set_new(report, "launches_inspected",
                            json_pack("{sI sI sI}", "whole", (json_int_t)scrutiny->whole, "sampled",
                                      (json_int_t)scrutiny->sampled, "passed_over",
                                      (json_int_t)scrutiny->passed_over));
    }
    json_object_set_new(report, "findings", findings(run));
    json_object_set_new(report, "left_out", report_json_left_out(run));
    if (run->never_launched.count) {
        json_object_set_new(report, "never_launched", never_launched(run));
    }
    json_t *cases = json_set_array(report, "cases");
    for (size_t i = 0; i < run->cases.count; i++) {
        json_array_append_new(cases, one_case(run, &run->cases.items[i]));
    }
    json_append_document(text, report, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
}
