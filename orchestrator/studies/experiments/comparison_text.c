// An A/B test's answer in words.
#include "orchestrator/json.h"
#include "orchestrator/studies/experiments/comparisons.h"
#include "orchestrator/studies/experiments/lengths_text.h"
#include "orchestrator/studies/figures.h"

#include <math.h>
#include <string.h>

enum { FLIPS_PRINTED = 8 };

static void print_metric(const char *name, const json_t *metric, const char *mark) {
    printf("%-19s %9s %9s %9s   %9s to %-9s %s\n", name, figure(number_in(metric, "a")).text,
           figure(number_in(metric, "b")).text, signed_figure(number_in(metric, "diff")).text,
           signed_figure(number_in(metric, "low")).text, signed_figure(number_in(metric, "high")).text, mark);
}

// What lies further up a ladder is listed only if some run got there.
static bool is_out_of_play(const char *name, const json_t *metric) {
    Metric built_in;
    Error unused;
    if (!metric_named(&(MetricNames){0}, name, &built_in, &unused)) {
        return false;
    }
    const MetricSpec *spec = &METRIC_SPECS[built_in];
    return spec->over >= SUM_FOUR_STARS && spec->over <= SUM_HELICOPTERS && !(number_in(metric, "a") > 0) &&
           !(number_in(metric, "b") > 0);
}

static void print_metrics(const json_t *answer) {
    const json_t *metrics = json_object_get(answer, "metrics");
    const char *primary = text_in(answer, "metric");
    printf("%-19s %9s %9s %9s   95%% interval%s\n", "", "A", "B", "B - A",
           flag_in(answer, "until_decided") ? ", always valid" : "");
    print_metric(primary, json_object_get(metrics, primary), "primary");
    const char *name;
    json_t *metric;
    json_object_foreach((json_t *)metrics, name, metric) {
        if (strcmp(name, primary) != 0 && !is_out_of_play(name, metric)) {
            print_metric(name, metric, flag_in(metric, "differs") ? "*" : "");
        }
    }
    puts("* differs, after Holm's correction for the number of other metrics");
}

static void print_verdict(const json_t *answer) {
    const char *verdict = text_in(answer, "verdict"), *name = text_in(answer, "metric");
    double more = number_in(answer, "more_seeds"), margin = number_in(answer, "margin");
    printf("\n%s: %s. ", length_in(answer, "conditions") ? "Verdict over all conditions" : "Verdict",
           verdict);
    if (isnan(number_in(json_object_get(json_object_get(answer, "metrics"), name), "diff"))) {
        printf("%s has no value in one arm or both.\n", name);
    } else if (flag_in(answer, "verdict_withheld")) {
        puts("The pairs that failed could overturn what the others show.");
    } else if (strcmp(verdict, "equivalent") == 0) {
        printf("B's %s is within %g of A's.\n", name, margin);
    } else if (strcmp(verdict, "undecided") != 0) {
        printf("B's %s is %s than A's.\n", name, verdict);
    } else if (!isnan(more)) {
        printf("If the difference in %s is as estimated, about %.0f more seeds would decide it.\n", name,
               more);
    } else {
        printf("No number of seeds would decide a difference in %s of this size%s.\n", name,
               isnan(margin) ? "; --margin says how small a one counts as none" : "");
    }
}

static void print_conditions(const json_t *answer) {
    const json_t *conditions = json_object_get(answer, "conditions");
    size_t count = json_array_size(conditions), others = 0;
    if (count == 0) {
        return;
    }
    printf("\n%-19s %9s %9s %9s   %-22s Condition\n", text_in(answer, "metric"), "A", "B", "B - A",
           "95% interval");
    for (size_t index = 0; index < count; index++) {
        const json_t *condition = json_array_get(conditions, index);
        print_metric(text_in(condition, "verdict"),
                     json_object_get(json_object_get(condition, "metrics"), text_in(answer, "metric")),
                     text_in(condition, "label"));
        others += strcmp(text_in(condition, "verdict"), text_in(answer, "verdict")) != 0;
    }
    if (others) {
        printf("The verdict is another under %zu of the %zu conditions.\n\n", others, count);
    } else {
        puts("The verdict is the same under every condition.\n");
    }
}

static void print_lengths(const json_t *answer) {
    const json_t *lengths = json_object_get(answer, "chase_lengths");
    printf("\n%-19s", "Chases of up to");
    print_length_bins(json_object_get(lengths, "a"));
    printf("%-19s", "A");
    print_length_counts(json_object_get(lengths, "a"));
    printf("%-19s", "B");
    print_length_counts(json_object_get(lengths, "b"));
}

// By the number that a failure has as its `arm`.
static json_t *arm_names(const json_t *answer) {
    const json_t *conditions = json_object_get(answer, "conditions");
    json_t *names = json_array_size(conditions) ? json_array() : json_pack("[ss]", "A", "B");
    for (size_t arm = 0; arm < 2 * json_array_size(conditions); arm++) {
        json_array_append_new(names, json_sprintf("%c under %s", "AB"[arm % 2],
                                                  text_in(json_array_get(conditions, arm / 2), "label")));
    }
    return names;
}

static void print_context(const json_t *answer) {
    const json_t *unfinished = json_object_get(answer, "unfinished_share"),
                 *flips = json_object_get(answer, "flips");
    printf("Chases still on at the end: %s in A, %s in B.\n", percentage(number_in(unfinished, "a")).text,
           percentage(number_in(unfinished, "b")).text);
    if (!isnan(number_in(answer, "pairing_gain"))) {
        printf("Unpaired arms would need %.1f times as many seeds.\n", number_in(answer, "pairing_gain"));
    }
    printf("Identical pairs: %.0f. Pairs whose outcome flipped: %.0f", number_in(answer, "identical_pairs"),
           number_in(answer, "flipped"));
    for (size_t index = 0; index < json_array_size(flips) && index < FLIPS_PRINTED; index++) {
        const json_t *flip = json_array_get(flips, index);
        if (integer_in(flip, "condition") == integer_in(json_array_get(flips, 0), "condition")) {
            printf("%s%lld", index ? ", " : ", such as seed ", integer_in(flip, "seed"));
        }
    }
    puts(json_array_size(flips) ? ".\nTo watch one in both arms, add --show SEED to the command." : ".");
}

void comparisons_print(const json_t *answer) {
    printf("A: %s\nB: %s\n%.0f pairs on ", text_in(answer, "a"), text_in(answer, "b"),
           number_in(answer, "pairs"));
    print_scenario(answer);
    printf(", from seed %lld.\n", integer_in(answer, "seed"));
    if (length_in(answer, "conditions")) {
        printf("Each condition has %.0f seeds. These figures are means over the conditions.\n",
               number_in(answer, "seeds"));
    }
    putchar('\n');
    print_metrics(answer);
    print_lengths(answer);
    print_verdict(answer);
    print_conditions(answer);
    print_context(answer);
    json_t *names = arm_names(answer);
    if (number_in(answer, "failed") > 0) {
        printf(json_array_size(names) > 2
                   ? "Seeds with a failed pair, which is left out of these figures: %.0f.\n"
                   : "Failed pairs, which are left out of these figures: %.0f.\n",
               number_in(answer, "failed"));
        print_failures(answer, names);
    }
    print_unmet(answer, names);
    json_decref(names);
}
