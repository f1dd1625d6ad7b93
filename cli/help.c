/* Help and suggestions. The manual page and the bash completion are made from this text. */
#include "cli/frame.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_WORD = 32
};

static void print_lines(const char *first, const char *later, const char *lines) {
    for (const char *prefix = first; *lines; prefix = later) {
        size_t length = strcspn(lines, "\n");
        printf("%s%.*s\n", length ? prefix : "", (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void print_options(const cli_option *option) {
    for (; option->name; option++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "%s%s %s",
                 strcmp(option->name, "--output") == 0 ? "-o, " : "", option->name,
                 option->value ? option->value : "");
        printf("  %-20s  %s\n", spelling, option->help);
    }
}

void cli_print_help(const cli_command *command) {
    char first[64], later[64];
    snprintf(first, sizeof first, "Usage: qinet %s ", command->name);
    snprintf(later, sizeof later, "   or: qinet %s ", command->name);
    print_lines(first, later, command->usage);
    putchar('\n');
    print_lines("", "", command->description);
    puts("\nOptions:");
    print_options(command->options);
    print_options(cli_common_options);
    puts("\nExamples:");
    print_lines("  ", "  ", command->examples);
}

void cli_print_overview(FILE *stream) {
    fputs("Usage: qinet COMMAND [ARGUMENTS]\n"
          "   or: qinet COMMAND --help\n"
          "   or: qinet --version\n\n"
          "Turn a function of x into a neural network with one hidden layer, accurate to\n"
          "the last bits of a double, and prove its error over the whole interval.\n\n"
          "Commands:\n",
          stream);
    for (const cli_command *const *command = cli_commands; *command; command++)
        fprintf(stream, "  %-10s  %s\n", (*command)->name, (*command)->summary);
    fputs("\nExit status:\n"
          "  0  done; anything claimed is proved\n"
          "  1  the tolerance was not reached, or the bound is refuted\n"
          "  2  bad input, bad usage or failed I/O\n"
          "  3  undecided within the work budget\n\n"
          "Examples:\n"
          "  qinet fit 'sin(2*pi*x)' -o sin.safetensors\n"
          "  qinet eval sin.safetensors 0.125\n",
          stream);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b. */
static size_t edit_distance(const char *a, const char *b) {
    size_t m = least(strlen(a), MAX_WORD), n = least(strlen(b), MAX_WORD);
    size_t d[MAX_WORD + 1][MAX_WORD + 1];
    for (size_t i = 0; i <= m; i++)
        for (size_t j = 0; j <= n; j++) {
            d[i][j] = i + j;
            if (i && j)
                d[i][j] = least(least(d[i - 1][j], d[i][j - 1]) + 1,
                                d[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = least(d[i][j], d[i - 2][j - 2] + 1);
        }
    return d[m][n];
}

void cli_consider(cli_suggestion *suggestion, const char *name) {
    const char *word = suggestion->word;
    size_t shared = least(strlen(word), strlen(name));
    bool one_begins_other = shared >= 4 && strncmp(word, name, shared) == 0;
    size_t distance = one_begins_other ? 1 : edit_distance(word, name);
    if (distance <= (shared > 5 ? 2 : 1) &&
        (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}
