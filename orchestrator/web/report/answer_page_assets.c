// Builds viewer/answer into the program.
#include "common/memory.h"
#include "orchestrator/embed.h"
#include "orchestrator/web/report/answer_page.h"

EMBED(answer_style, "viewer/answer/style.css");
EMBED(answer_axes, "viewer/answer/axes.js");
EMBED(answer_words, "viewer/answer/words.js");

bool answer_page_write(const char *title, PageModule script, PageModule plots, const json_t *data,
                       const char *path, Error *error) {
    const PageModule modules[] = {
        script, plots, {"viewer/answer/axes.js", answer_axes}, {"viewer/answer/words.js", answer_words}};
    Page page = {.title = title,
                 .style = answer_style,
                 .modules = modules,
                 .module_count = COUNT_OF(modules),
                 .data = data};
    return page_write(&page, path, error);
}
