// The page of a load test, whose scripts are in viewer/load.
#include "common/memory.h"
#include "orchestrator/embed.h"
#include "orchestrator/load/output.h"
#include "orchestrator/report/page.h"

EMBED(load_main, "viewer/load/main.js");
EMBED(load_plots, "viewer/load/plots.js");
EMBED(load_shared_style, "viewer/experiment/style.css");
EMBED(load_shared_plots, "viewer/experiment/plots.js");
EMBED(load_shared_words, "viewer/experiment/words.js");

bool load_write_page(const json_t *answer, const json_t *command, const json_t *readings, const char *path,
                     Error *error) {
    const PageModule modules[] = {{"viewer/load/main.js", load_main},
                                  {"viewer/load/plots.js", load_plots},
                                  {"viewer/experiment/plots.js", load_shared_plots},
                                  {"viewer/experiment/words.js", load_shared_words}};
    json_t *data = json_pack("{sO sO sO}", "answer", answer, "command", command, "readings", readings);
    Page page = {.title = "Dragnet load test",
                 .style = load_shared_style,
                 .modules = modules,
                 .module_count = COUNT_OF(modules),
                 .data = data};
    bool ok = page_write(&page, path, error);
    json_decref(data);
    return ok;
}
