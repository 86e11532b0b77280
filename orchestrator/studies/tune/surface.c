// Logistic regression by reweighted least squares. Each term has a prior whose width is fitted too, which
// draws the terms of a setting that does nothing towards zero.
#include "orchestrator/studies/tune/surface.h"

#include "common/base/error.h"
#include "common/memory.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <stdlib.h>

enum { PASSES = 5, STEPS = 12 };
#define HEADROOM 2.0
#define FIRST_PRIOR 16.0  // the variance of a term
#define LEVEL_PRIOR 100.0 // and of the level at the centre
#define LEAST_PRIOR 1e-6
#define LONGEST_STEP 2.0 // of any observation's level
#define MOST_LEVEL 12.0
#define LEAST_DISPERSION 1e-5
#define LEAST_SHARE_DISPERSION 0.1 // a share that jumps from 0 to 1 would otherwise seem to have no noise
// Far from the centre the parabolas are wrong, by about this times the square of the change in level.
#define MISFIT 0.12
#define CLEAR_EFFECT 2.5   // standard errors
#define SLIGHT_EFFECT 0.05 // of the largest

typedef struct {
    Surface surface;
    const Observation *observations;
    size_t count, terms;
    double *misfits; // a variance for each observation
    double priors[MOST_TERMS];
    double covariance[MOST_TERMS * MOST_TERMS];
} SurfaceFit;

double logit(double share) {
    return log(share / (1 - share));
}

static double share_at(double level) {
    return 1 / (1 + exp(-fmin(MOST_LEVEL, fmax(-MOST_LEVEL, level))));
}

static double effect_of(const Surface *surface, size_t setting, const TunePoint *point) {
    double away = point->at[setting] - surface->centre.at[setting];
    return away * (surface->terms[1 + 2 * setting] + away * surface->terms[2 + 2 * setting]);
}

double surface_level(const Surface *surface, const TunePoint *point) {
    double level = surface->terms[0];
    for (size_t setting = 0; setting < surface->settings; setting++) {
        level += effect_of(surface, setting, point);
    }
    return level;
}

double surface_value(const Surface *surface, const TunePoint *point) {
    return surface->bottom + (surface->top - surface->bottom) * share_at(surface_level(surface, point));
}

static double scaled(const Surface *surface, double value) {
    return (value - surface->bottom) / (surface->top - surface->bottom);
}

static void fill_row(const Surface *surface, const TunePoint *point, double *row) {
    row[0] = 1;
    for (size_t setting = 0; setting < surface->settings; setting++) {
        double away = point->at[setting] - surface->centre.at[setting];
        row[1 + 2 * setting] = away;
        row[2 + 2 * setting] = away * away;
    }
}

// Leaves the inverse of the information in `covariance`, and gives the step towards the best terms.
static void solve_step(SurfaceFit *fit, double *step) {
    const Surface *surface = &fit->surface;
    gsl_matrix_view matrix = gsl_matrix_view_array(fit->covariance, fit->terms, fit->terms);
    double row[MOST_TERMS];
    gsl_vector_view row_view = gsl_vector_view_array(row, fit->terms),
                    pull = gsl_vector_view_array(step, fit->terms);
    gsl_matrix_set_zero(&matrix.matrix);
    for (size_t term = 0; term < fit->terms; term++) {
        gsl_matrix_set(&matrix.matrix, term, term, 1 / fit->priors[term]);
        step[term] = -surface->terms[term] / fit->priors[term];
    }
    for (size_t index = 0; index < fit->count; index++) {
        const Observation *seen = &fit->observations[index];
        double share = share_at(surface_level(surface, &seen->point)), slope = share * (1 - share);
        double weight = 1 / (surface->dispersion / (seen->runs * slope) + fit->misfits[index]);
        fill_row(surface, &seen->point, row);
        gsl_blas_dsyr(CblasLower, weight, &row_view.vector, &matrix.matrix);
        gsl_blas_daxpy(weight * (scaled(surface, seen->value) - share) / slope, &row_view.vector,
                       &pull.vector);
    }
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_svx(&matrix.matrix, &pull.vector);
    gsl_linalg_cholesky_invert(&matrix.matrix);
}

static void take_step(SurfaceFit *fit) {
    Surface step = fit->surface;
    solve_step(fit, step.terms);
    double longest = LONGEST_STEP;
    for (size_t index = 0; index < fit->count; index++) {
        longest = fmax(longest, fabs(surface_level(&step, &fit->observations[index].point)));
    }
    for (size_t term = 0; term < fit->terms; term++) {
        fit->surface.terms[term] += step.terms[term] * LONGEST_STEP / longest;
    }
}

static double variance_of(const SurfaceFit *fit, size_t term) {
    return fit->covariance[term * fit->terms + term];
}

// From the spread among the runs of each observation, so that a poor fit does not pass for noise.
static void fit_dispersion(SurfaceFit *fit, double least) {
    Surface *surface = &fit->surface;
    double range = surface->top - surface->bottom, seen = 0, of_coins = 0;
    for (const Observation *one = fit->observations; one < fit->observations + fit->count; one++) {
        double share = share_at(surface_level(surface, &one->point));
        seen += (one->runs - 1) * one->variance / (range * range);
        of_coins += (one->runs - 1) * share * (1 - share);
    }
    surface->dispersion = of_coins > 0 ? fmin(1, fmax(least, seen / of_coins)) : 1;
}

static void fit_widths(SurfaceFit *fit) {
    const Surface *surface = &fit->surface;
    for (size_t term = 1; term < fit->terms; term++) {
        fit->priors[term] =
            fmax(LEAST_PRIOR, surface->terms[term] * surface->terms[term] + variance_of(fit, term));
    }
    for (size_t index = 0; index < fit->count; index++) {
        double squares = 0;
        for (size_t setting = 0; setting < surface->settings; setting++) {
            squares += pow(effect_of(surface, setting, &fit->observations[index].point), 2);
        }
        fit->misfits[index] = pow(MISFIT * squares, 2);
    }
}

static double span_of_effect(const Surface *surface, size_t setting) {
    TunePoint low = {0}, high = {0};
    high.at[setting] = 1;
    return fmax(fabs(effect_of(surface, setting, &low)), fabs(effect_of(surface, setting, &high)));
}

// Where runs have little noise, what the parabolas miss of one setting can pass for a slight effect of
// another.
static void note_what_matters(SurfaceFit *fit) {
    Surface *surface = &fit->surface;
    double largest = 0;
    for (size_t setting = 0; setting < surface->settings; setting++) {
        largest = fmax(largest, span_of_effect(surface, setting));
    }
    for (size_t term = 1; term < fit->terms; term++) {
        size_t setting = (term - 1) / 2;
        surface->matters[setting] |=
            fabs(surface->terms[term]) > CLEAR_EFFECT * sqrt(variance_of(fit, term)) &&
            span_of_effect(surface, setting) > SLIGHT_EFFECT * largest;
    }
}

// The level is that of the mean, with no effect of any setting.
static Surface level_surface(const Observation *observations, size_t count, bool is_share) {
    const double nearly_none = share_at(-MOST_LEVEL);
    double least = INFINITY, most = -INFINITY, mean = 0;
    for (size_t index = 0; index < count; index++) {
        least = fmin(least, observations[index].value);
        most = fmax(most, observations[index].value);
        mean += observations[index].value / (double)count;
    }
    Surface surface = {.bottom = fmin(0, HEADROOM * least),
                       .top = is_share || most <= 0 ? 1 : HEADROOM * most,
                       .dispersion = 1,
                       .is_flat = !(least < most)};
    surface.terms[0] = logit(fmin(1 - nearly_none, fmax(nearly_none, scaled(&surface, mean))));
    return surface;
}

Surface surface_fit(const Observation *observations, size_t count, bool is_share, size_t settings,
                    TunePoint centre) {
    INVARIANT(settings <= MOST_VARIED);
    SurfaceFit fit = {level_surface(observations, count, is_share), observations, count,
                      .terms = 1 + 2 * settings};
    fit.surface.settings = settings;
    fit.surface.centre = centre;
    if (fit.surface.is_flat) {
        return fit.surface;
    }
    fit.misfits = memory_zeroed(count, sizeof *fit.misfits);
    for (size_t term = 0; term < fit.terms; term++) {
        fit.priors[term] = term ? FIRST_PRIOR : LEVEL_PRIOR;
    }
    for (int pass = 0; pass < PASSES; pass++) {
        if (pass > 0) {
            fit_widths(&fit);
        }
        for (int step = 0; step < STEPS; step++) {
            fit_dispersion(&fit, is_share ? LEAST_SHARE_DISPERSION : LEAST_DISPERSION);
            take_step(&fit);
        }
    }
    note_what_matters(&fit);
    fit.surface.error = sqrt(variance_of(&fit, 0));
    free(fit.misfits);
    return fit.surface;
}
