/* Names the kernels that this CPU gets, and runs the checks that are named, or all, without cmocka.
 */
#include <stdio.h>
#include <string.h>

#include "fixture.h"

#define CHECK(check)  \
    {                 \
#check, check \
    }

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        check_fn *run;
    } checks[] = {EACH_CHECK(CHECK)};

    printf("simd %s\n", simd_name(blender_simd(make_blender(SIMD_AUTO, 1))));
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        bool named = argc == 1;
        for (int arg = 1; arg < argc; arg++)
            named |= strcmp(argv[arg], checks[i].name) == 0;
        if (!named)
            continue;
        struct error error;
        bool passed = checks[i].run(&error);
        printf("%s: %s\n", checks[i].name, passed ? "ok" : error.text);
        failures += !passed;
    }
    fixture_reset(0);
    return failures > 0;
}
