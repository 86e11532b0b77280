// Builds the experiments' scripts into the program.
#include "orchestrator/studies/experiments/page_assets.h"

#include "orchestrator/embed.h"
#include "orchestrator/web/report/answer_page.h"

EMBED(experiment_ab, "viewer/experiment/ab.js");
EMBED(experiment_sweep, "viewer/experiment/sweep.js");
EMBED(experiment_plots, "viewer/experiment/plots.js");

bool experiment_page_write(bool is_sweep, const json_t *data, const char *path, Error *error) {
    PageModule ab = {"viewer/experiment/ab.js", experiment_ab};
    PageModule sweep = {"viewer/experiment/sweep.js", experiment_sweep};
    PageModule plots = {"viewer/experiment/plots.js", experiment_plots};
    return answer_page_write(is_sweep ? "Dragnet sweep" : "Dragnet A/B test", is_sweep ? sweep : ab, plots,
                             data, path, error);
}
