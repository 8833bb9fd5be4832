#include "progress.h"

#include <inttypes.h>

#include "platform/terminal.h"
#include "session.h"

#define FIRST_BAR_MS 300.0
#define BAR_EVERY_MS 100.0
#define LINE_EVERY_MS 10000.0

#define USUAL_COLUMNS 80
#define ERASE_LINE "\033[K"

progress progress_begin(uint64_t total, const char *unit, bool prints_data)
{
    const bool as_bar = terminal_shows(stderr) && !(prints_data && terminal_shows(stdout));
    const double now = clock_milliseconds();
    return (progress){.unit = unit,
                      .total = total,
                      .started_at = now,
                      .next_at = now + (as_bar ? FIRST_BAR_MS : LINE_EVERY_MS),
                      .as_bar = as_bar};
}

static void draw_bar(const progress *meter, uint64_t done, double elapsed_ms)
{
    static const char full[] = "##############################";
    static const char empty[] = "------------------------------";
    const int length = (int)strlen(full);
    const double share = (double)done / (double)meter->total;
    const int filled = (int)(share * length);
    char line[160];
    (void)snprintf(line, sizeof line, "%3d%% [%.*s%.*s] %" PRIu64 " of %" PRIu64 " %s, %.0f s left",
                   (int)(100 * share), filled, full, length - filled, empty, done, meter->total,
                   meter->unit, ceil(elapsed_ms / 1000 * (1 - share) / share));
    /* Cut to fit, since a line that wraps cannot be written over. The cursor goes back to the
     * start, so that a warning takes the bar's place. */
    const int columns = terminal_columns();
    (void)fprintf(stderr, ERASE_LINE "%.*s\r", (columns ? columns : USUAL_COLUMNS) - 1, line);
}

void progress_show(progress *meter, uint64_t done)
{
    const double now = clock_milliseconds();
    if (now < meter->next_at || done == 0 || done > meter->total) {
        return;
    }
    if (meter->as_bar) {
        draw_bar(meter, done, now - meter->started_at);
    } else {
        (void)fprintf(stderr, "%" PRIu64 " of %" PRIu64 " %s\n", done, meter->total, meter->unit);
    }
    meter->bar_is_up = meter->as_bar;
    meter->next_at = now + (meter->as_bar ? BAR_EVERY_MS : LINE_EVERY_MS);
}

void progress_clear(progress *meter)
{
    if (meter->bar_is_up) {
        (void)fputs(ERASE_LINE, stderr);
        meter->bar_is_up = false;
    }
}
