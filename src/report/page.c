// report.html. The run is embedded as JSON, and the scripts in page/ draw it in the browser.
#include "base/json.h"
#include "report/defects.h"
#include "report/findings.h"
#include "report/formats.h"
#include "report/gaps.h"
#include "report/json.h"
#include "result/defect.h"
#include "result/record.h"

// The files of report/page, as the build embeds them.
#include "embedded/case.js.h"
#include "embedded/dom.js.h"
#include "embedded/findings.js.h"
#include "embedded/heat.js.h"
#include "embedded/list.js.h"
#include "embedded/mutant.js.h"
#include "embedded/page.css.h"
#include "embedded/page.html.h"
#include "embedded/page.js.h"
#include "embedded/plot.js.h"
#include "embedded/rerun.js.h"
#include "embedded/run.js.h"
#include "embedded/source.js.h"

#include <string.h>

// They are joined into one script. The first reads the data, and the last starts the page.
static const char *const scripts[] = {run_js,  dom_js,  rerun_js,  mutant_js, findings_js, list_js,
                                      heat_js, plot_js, source_js, case_js,   page_js};

// Inside a script element, only a "<" can end the data early. JSON has it nowhere but in strings.
static void write_data(struct buffer *html, const char *id, struct buffer *json) {
    buffer_format(html, "<script type=\"application/json\" id=\"%s\">", id);
    for (const char *at = json->data; *at;) {
        size_t plain = strcspn(at, "<");
        buffer_append(html, at, plain);
        buffer_text(html, at[plain] ? "\\u003c" : "");
        at += plain + (at[plain] != '\0');
    }
    buffer_text(html, "</script>\n");
    buffer_free(json);
}

static json_t *defects(const struct run_result *run) {
    struct arena arena = {0};
    json_t *all = json_array();
    defect_list listed = defect_list_all(&arena, run);
    LIST_EACH (defect, listed) {
        const struct defect_info *info = &defect_table[defect->kind];
        json_t *object = json_pack("{si sb ss}", "line", defect->place.line, "certain",
                                   defect_is_certain(defect), "help", info->help);
        json_set_text(object, "file", defect->place.file);
        json_set_text(object, "message", defect->message);
        json_set_text(object, "seen", defects_where_seen(&arena, defect));
        json_array_append_new(all, object);
    }
    arena_free(&arena);
    return all;
}

static json_t *problems(const struct run_result *run) {
    struct arena arena = {0};
    json_t *texts = json_array();
    LIST_EACH (result, run->cases) {
        fault_list faults = faults_of_case(&arena, run, result);
        for (size_t i = 0; i < faults.count; i++) {
            json_array_append_new(texts, json_from_text(arena_format(&arena, "%s: %s", result->name,
                                                                     faults.items[i].text)));
        }
    }
    arena_free(&arena);
    return texts;
}

static json_t *omissions(const struct run_result *run) {
    struct arena arena = {0};
    json_t *texts = json_array();
    fault_list faults = faults_of_omissions(&arena, run);
    LIST_EACH (fault, faults) {
        json_array_append_new(texts, json_from_text(fault->text));
    }
    arena_free(&arena);
    return texts;
}

// The most serious first, whatever their case.
static json_t *findings(const struct run_result *run) {
    struct arena arena = {0};
    json_t *all = json_array();
    gap_list gaps = gaps_by_seriousness(&arena, run);
    LIST_EACH (gap, gaps) {
        json_t *object = report_json_finding(gap);
        json_set_text(object, "label", diagnostic_severity_name(gaps_severity(gap)));
        json_set_text(object, "count", gaps_count(&arena, gap));
        json_t *ids = json_set_array(object, "examples");
        survivor_list examples = gaps_examples(&arena, gap);
        LIST_EACH (example, examples) {
            json_array_append_new(ids, json_from_text((*example)->id));
        }
        json_array_append_new(all, object);
    }
    arena_free(&arena);
    return all;
}

// The verdict and the names of the enums, so that the scripts repeat no rule of the C code.
static json_t *conclusions(const struct run_result *run) {
    json_t *statuses = json_array();
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        json_array_append_new(statuses, json_string(status_name(status)));
    }
    json_t *endings = json_array();
    for (enum finding finding = 0; finding <= FINDING_TIMEOUT; finding++) {
        json_array_append_new(endings, json_string(finding_name(finding)));
    }
    struct page page = {0};
    bool is_good = findings_verdict(&page, run);
    json_t *object =
        json_pack("{ss sb ss so so so so so so}", "verdict", page.text.data, "good", is_good,
                  "backend", backend_name(run->backend), "problems", problems(run), "left_out",
                  omissions(run), "statuses", statuses, "endings", endings, "defects", defects(run),
                  "findings", findings(run));
    buffer_free(&page.text);
    return object;
}

void report_page(const struct run_result *run, struct buffer *text) {
    struct buffer json = {0};
    buffer_format(text, "%s<style>\n%s</style>\n", page_html, page_css);
    json_append_document(&json, conclusions(run), JSON_COMPACT);
    write_data(text, "conclusions", &json);
    record_write_run(run, &json);
    write_data(text, "run", &json);
    buffer_text(text, "<script>\n\"use strict\";\n");
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        buffer_text(text, scripts[i]);
    }
    buffer_text(text, "</script>\n");
}
