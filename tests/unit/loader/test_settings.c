/* What a scan returns from slides.ini is checked, since the child may have been taken over. */
#include "unit.h"

#include <stdlib.h>
#include <string.h>

#include "scan/result.h"

#define FAULT_COUNT 9

static void spoil(struct scan_view *view, int fault)
{
    struct slide_settings *settings = view->settings;
    view->details[0].settings += fault == 1;
    settings->look = fault == 2 ? view->header->text_bytes : 0;
    settings->hold = fault == 3 ? -1 : SECOND;
    settings->turns.every = fault == 4 ? EVERY_LIMIT + 1 : fault == 5 ? -1 : 3;
    settings->calendar.until += fault == 6;
    memset(&settings->turns.disabled, fault == 7 ? 2 : 1, 1);
    view->notes[0].text = fault == 8 ? view->header->text_bytes : 0;
    view->texts[1] = fault == 9 ? 'x' : '\0';
}

static void forged_settings_are_refused(void **state)
{
    (void)state;
    const struct scan_header header = {.entries = 1,
                                       .details = 1,
                                       .sources = 1,
                                       .name_bytes = 2,
                                       .settings = 1,
                                       .notes = 1,
                                       .text_bytes = 2};
    size_t size = scan_bytes(&header);
    for (int fault = 0; fault <= FAULT_COUNT; fault++) {
        struct scan_header *block = calloc(1, size);
        assert_non_null(block);
        *block = header;
        struct scan_view view = scan_view(block);
        view.details[0].settings = 1;
        view.settings->calendar = CALENDAR_ALWAYS;
        spoil(&view, fault);
        assert_int_equal(scan_check(block, size, &(struct scan_query){.sources = 1},
                                    &(struct scan_line){0}, 0, size),
                         fault == 0);
        free(block);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(forged_settings_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
