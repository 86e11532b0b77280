// Turns a command's table of options into an argp parser.
#include "orchestrator/cli/arguments.h"

#include "common/memory.h"
#include "orchestrator/suggest.h"

#include <argp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 96, FIRST_KEY = 1000 };

typedef struct {
    const Usage *usage;
    const char *command;
    const Option *options[MOST_OPTIONS];
    bool given[MOST_OPTIONS];
    size_t option_count, operand_count;
    Error *error;
} Parser;

static bool take_number(const Option *option, const char *text, Error *error) {
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value) || (option->integer && value != floor(value))) {
        return fail(error, EXIT_USAGE, "--%s: '%s' is not a %snumber%s", option->name, text,
                    option->integer ? "whole " : "", strchr(text, ',') ? "; write it with no comma" : "");
    }
    if (value < option->minimum || value > option->maximum) {
        return fail(error, EXIT_USAGE, "--%s: %s is out of range: it takes %.10g to %.10g", option->name,
                    text, option->minimum, option->maximum);
    }
    if (option->integer) {
        *option->integer = (uint32_t)value;
    } else {
        *option->number = value;
    }
    return true;
}

static void drop_assignments(Texts *assignments, const char *key) {
    size_t kept = 0, length = strlen(key);
    for (size_t index = 0; index < assignments->count; index++) {
        const char *item = assignments->items[index];
        if (strncasecmp(item, key, length) != 0 || item[length] != '=') {
            assignments->items[kept++] = item;
        }
    }
    assignments->count = kept;
}

static bool take_option(Parser *parser, size_t index, const char *text) {
    const Option *option = parser->options[index];
    Error *error = parser->error;
    if (parser->given[index] && !option->flag && !option->texts) {
        return fail(error, EXIT_USAGE, "--%s is given twice, but takes one value", option->name);
    }
    parser->given[index] = true;
    if (option->short_for) {
        drop_assignments(option->short_for, option->name);
    }
    if (option->flag) {
        *option->flag = true;
    } else if (option->text) {
        *option->text = text;
    } else if (option->texts) {
        Texts *texts = option->texts;
        MEMORY_APPEND(texts->items, texts->count, texts->capacity, text);
    } else {
        return take_number(option, text, error);
    }
    return true;
}

static bool take_operand(Parser *parser, const char *text) {
    if (parser->operand_count == parser->usage->most) {
        return fail(parser->error, EXIT_USAGE, "'%s' is one argument too many; usage: dragnet %s %s", text,
                    parser->command, parser->usage->operands ? parser->usage->operands : "");
    }
    parser->usage->operand_values[parser->operand_count++] = text;
    return true;
}

// argp says only that the word was refused.
static void explain_refusal(const Parser *parser, const char *word) {
    char *name = memory_text(word + strspn(word, "-"));
    name[strcspn(name, "=")] = '\0';
    Suggestion near = {.word = name};
    const Option *known = NULL;
    for (size_t index = 0; index < parser->option_count; index++) {
        suggestion_offer(&near, parser->options[index]->name);
        known = strcmp(parser->options[index]->name, name) == 0 ? parser->options[index] : known;
    }
    if (known && word[1] == '-') {
        error_set(parser->error, EXIT_USAGE, "--%s %s%s", name,
                  known->argument ? "needs a value: " : "takes no value",
                  known->argument ? known->argument : "");
    } else if (near.best) {
        error_set(parser->error, EXIT_USAGE, "%s has no option '%s'; did you mean '--%s'?", parser->command,
                  word, near.best);
    } else {
        error_set(parser->error, EXIT_USAGE, "%s has no option '%s'; see `dragnet %s --help`",
                  parser->command, word, parser->command);
    }
    free(name);
}

static void print_examples(const char *examples) {
    puts("Examples:");
    for (const char *line = examples; *line; line += strspn(line, "\n")) {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
    putchar('\n');
}

static _Noreturn void print_help(const Parser *parser, const struct argp *argp) {
    print_examples(parser->usage->examples);
    char name[64];
    snprintf(name, sizeof name, "dragnet %s", parser->command);
    argp_help(argp, stdout, ARGP_HELP_SHORT_USAGE | ARGP_HELP_LONG | ARGP_HELP_DOC, name);
    fflush(stdout);
    _Exit(EXIT_DONE);
}

// After a bad letter that is not its word's last, argp has not yet moved past the word.
static const char *refused_word(const struct argp_state *state) {
    const char *last = state->argv[state->next - 1];
    return last[0] != '-' && state->next < state->argc ? state->argv[state->next] : last;
}

static error_t take(int key, char *text, struct argp_state *state) {
    Parser *parser = state->input;
    if (key >= FIRST_KEY && key < FIRST_KEY + (int)parser->option_count) {
        return take_option(parser, (size_t)(key - FIRST_KEY), text) ? 0 : EINVAL;
    }
    switch (key) {
    case 'h':
        print_help(parser, state->root_argp);
    case ARGP_KEY_ARG:
        return take_operand(parser, text) ? 0 : EINVAL;
    case ARGP_KEY_ERROR:
        if (parser->error->code == EXIT_DONE) {
            explain_refusal(parser, refused_word(state));
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

bool arguments_parse(const Usage *usage, int argc, char **argv, Error *error) {
    Parser parser = {.usage = usage, .command = argv[0], .error = error};
    struct argp_option options[MOST_OPTIONS + 2] = {0};
    for (int list = 0; usage->options && usage->options[list]; list++) {
        for (const Option *option = usage->options[list]; option->name; option++) {
            INVARIANT(parser.option_count < MOST_OPTIONS);
            options[parser.option_count] = (struct argp_option){
                option->name, FIRST_KEY + (int)parser.option_count, option->argument, 0, option->help,
                list + 1};
            parser.options[parser.option_count++] = option;
        }
    }
    options[parser.option_count] = (struct argp_option){"help", 'h', NULL, 0, "Print this help", -1};
    struct argp argp = {.options = options, .parser = take, .args_doc = usage->operands, .doc = usage->about};
    error->code = EXIT_DONE;
    if (argp_parse(&argp, argc, argv, ARGP_SILENT | ARGP_IN_ORDER, NULL, &parser) != 0) {
        return false;
    }
    if (parser.operand_count < usage->least) {
        return fail(error, EXIT_USAGE, "an argument is missing; usage: dragnet %s %s", argv[0],
                    usage->operands);
    }
    return true;
}
