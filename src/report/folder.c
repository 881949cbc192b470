#include "report/folder.h"

#include "base/file.h"
#include "report/formats.h"
#include "report/json.h"
#include "result/merge.h"
#include "result/record.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The slowest to render come first. Only a shard has the last.
static const struct {
    const char *name;
    void (*render)(const struct run_result *run, struct buffer *text);
} formats[] = {
    {"report.html", report_page},
    {"report.json", report_json},
    {"mutation.json", report_stryker},
    {"junit.xml", report_junit},
    {"report.sarif", report_sarif},
    {"summary.md", report_summary},
    {"annotations.txt", report_annotations},
    {MERGE_SHARD_FILE, record_write_run},
};

// The receipt is the last text.
struct rendering {
    const struct run_result *run;
    struct buffer texts[COUNT_OF(formats) + 1];
    struct report_file files[COUNT_OF(formats) + 1];
};

static void render(void *context, size_t index) {
    struct rendering *rendering = context;
    struct buffer *text = &rendering->texts[index];
    formats[index].render(rendering->run, text);
    rendering->files[index] =
        (struct report_file){formats[index].name, hash_bytes(text->data, text->size)};
}

static bool is_among(const char *path, name_list inputs) {
    struct stat own;
    struct stat other;
    LIST_EACH (input, inputs) {
        if (stat(path, &own) == 0 && stat(*input, &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino) {
            return true;
        }
    }
    return false;
}

static bool remove_report(const char *folder, const char *name, name_list inputs,
                          struct error *error) {
    struct arena arena = {0};
    const char *path = file_join(&arena, folder, name);
    bool ok = is_among(path, inputs) || !file_exists(path) || unlink(path) == 0 ||
              errno == ENOENT ||
              error_at(error, path, 0, 0, "cannot remove this old report: %s", strerror(errno));
    arena_free(&arena);
    return ok;
}

bool report_clear_folder(const char *folder, name_list inputs, struct error *error) {
    bool ok = remove_report(folder, "receipt.json", inputs, error) &&
              remove_report(folder, "audit.patch", inputs, error);
    for (size_t i = 0; ok && i < COUNT_OF(formats); i++) {
        ok = remove_report(folder, formats[i].name, inputs, error);
    }
    return ok;
}

bool report_write_folder(const struct run_result *run, const char *folder, name_list inputs,
                         struct pool *pool, struct error *error) {
    struct rendering rendering = {.run = run};
    size_t count = COUNT_OF(formats) - (run->shard_count == 0);
    pool_for(pool, count, render, &rendering);
    report_receipt(run, rendering.files, count, &rendering.texts[count]);
    rendering.files[count++].name = "receipt.json";

    struct arena arena = {0};
    bool ok = report_clear_folder(folder, inputs, error);
    for (size_t i = 0; i < count; i++) {
        struct buffer *text = &rendering.texts[i];
        ok = ok && file_write(file_join(&arena, folder, rendering.files[i].name), text->data,
                              text->size, error);
        buffer_free(text);
    }
    arena_free(&arena);
    return ok;
}
