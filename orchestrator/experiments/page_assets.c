// Builds the experiments' scripts into the program.
#include "orchestrator/experiments/page_assets.h"

#include "common/memory.h"
#include "orchestrator/embed.h"
#include "orchestrator/report/page.h"

EMBED(experiment_style, "viewer/experiment/style.css");
EMBED(experiment_ab, "viewer/experiment/ab.js");
EMBED(experiment_sweep, "viewer/experiment/sweep.js");
EMBED(experiment_plots, "viewer/experiment/plots.js");
EMBED(experiment_words, "viewer/experiment/words.js");

bool experiment_page_write(bool is_sweep, const json_t *data, const char *path, Error *error) {
    const PageModule modules[] = {
        {is_sweep ? "viewer/experiment/sweep.js" : "viewer/experiment/ab.js",
         is_sweep ? experiment_sweep : experiment_ab},
        {"viewer/experiment/plots.js", experiment_plots},
        {"viewer/experiment/words.js", experiment_words},
    };
    Page page = {.title = is_sweep ? "Dragnet sweep" : "Dragnet A/B test",
                 .style = experiment_style,
                 .modules = modules,
                 .module_count = COUNT_OF(modules),
                 .data = data};
    return page_write(&page, path, error);
}
