// The simplex knows no bounds, so a point outside costs what the nearest inside does, and its distance more.
#include "orchestrator/studies/tune/minimum.h"

#include "common/memory.h"

#include <gsl/gsl_multimin.h>
#include <math.h>
#include <stdbool.h>

enum { STEPS_FOR_A_SETTING = 300 };
#define FIRST_STEP 0.1
#define CLOSE_ENOUGH 1e-4
#define WORTHWHILE 1e-6

static TunePoint inside(const Landscape *landscape, const double *place) {
    TunePoint point = {0};
    for (size_t index = 0; index < landscape->settings; index++) {
        point.at[index] =
            fmin(landscape->region.high.at[index], fmax(landscape->region.low.at[index], place[index]));
    }
    return point;
}

static double cost_anywhere(const gsl_vector *place, void *context) {
    const Landscape *landscape = context;
    TunePoint point = inside(landscape, place->data);
    double cost = landscape->cost(landscape->context, &point);
    for (size_t index = 0; index < landscape->settings; index++) {
        cost += fabs(place->data[index] - point.at[index]);
    }
    return cost;
}

static TunePoint descend(const Landscape *landscape, TunePoint start) {
    gsl_multimin_function function = {cost_anywhere, landscape->settings, (void *)landscape};
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, landscape->settings);
    TunePoint steps = {0};
    for (size_t index = 0; index < landscape->settings; index++) {
        bool is_high =
            2 * start.at[index] > landscape->region.low.at[index] + landscape->region.high.at[index];
        steps.at[index] = is_high ? -FIRST_STEP : FIRST_STEP;
    }
    gsl_vector_view from = gsl_vector_view_array(start.at, landscape->settings),
                    by = gsl_vector_view_array(steps.at, landscape->settings);
    gsl_multimin_fminimizer_set(simplex, &function, &from.vector, &by.vector);
    size_t left = STEPS_FOR_A_SETTING * landscape->settings;
    while (left > 0 && gsl_multimin_fminimizer_iterate(simplex) == GSL_SUCCESS &&
           gsl_multimin_fminimizer_size(simplex) > CLOSE_ENOUGH) {
        left--;
    }
    TunePoint found = inside(landscape, gsl_multimin_fminimizer_x(simplex)->data);
    gsl_multimin_fminimizer_free(simplex);
    return found;
}

TunePoint minimum_of(const Landscape *landscape, TunePoint start) {
    TunePoint best = inside(landscape, start.at), middle = {0};
    for (size_t index = 0; index < landscape->settings; index++) {
        middle.at[index] = (landscape->region.low.at[index] + landscape->region.high.at[index]) / 2;
    }
    // A simplex can collapse early, so the last starts are from the best so far.
    const TunePoint *starts[] = {&best, &middle, &landscape->region.low, &landscape->region.high,
                                 &best, &best};
    for (size_t index = 0; index < COUNT_OF(starts); index++) {
        TunePoint found = descend(landscape, *starts[index]);
        if (landscape->cost(landscape->context, &found) <
            landscape->cost(landscape->context, &best) - WORTHWHILE) {
            best = found;
        }
    }
    return best;
}
