#include "report/folder.h"

#include "base/file.h"
#include "report/json.h"

static const struct {
    const char *name;
    void (*render)(const struct run_result *run, struct buffer *text);
} formats[] = {
    {"report.json", report_json},
};

struct rendering {
    const struct run_result *run;
    struct buffer texts[COUNT_OF(formats)];
};

static void render(void *context, size_t index) {
    struct rendering *rendering = context;
    formats[index].render(rendering->run, &rendering->texts[index]);
}

bool report_write_folder(const struct run_result *run, const char *folder, struct pool *pool,
                         struct error *error) {
    struct rendering rendering = {.run = run};
    pool_for(pool, COUNT_OF(formats), render, &rendering);
    struct arena arena = {0};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct buffer *text = &rendering.texts[i];
        ok = ok &&
             file_write(file_join(&arena, folder, formats[i].name), text->data, text->size, error);
        buffer_free(text);
    }
    arena_free(&arena);
    return ok;
}
