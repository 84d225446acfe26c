/* Mask files, and the PNG encoder that writes them. */
#include "unit.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "image/encode.h"
#include "image/image.h"

#define BYTES(text) text, sizeof(text) - 1

static struct error error;

static bool read_and_close(FILE *file, enum mask_channel channel, struct plane *plane)
{
    assert_int_equal(fflush(file), 0);
    off_t offset = lseek(fileno(file), 0, SEEK_CUR);
    bool ok = image_read_channel(fileno(file), channel, plane, &error);
    /* Other loaders may share the offset. */
    assert_int_equal(lseek(fileno(file), 0, SEEK_CUR), offset);
    fclose(file);
    return ok;
}

static bool read_bytes(const char *bytes, size_t size, struct plane *plane)
{
    FILE *file = tmpfile();
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    return read_and_close(file, CHANNEL_PACKED, plane);
}

static void pgm_as_programs_write_it(void **state)
{
    (void)state;
    static const struct {
        const char *bytes;
        size_t size;
        uint16_t values[2];
    } cases[] = {
        {BYTES("P5 2 1 255\n\x01\xff"), {257, 65535}},
        {BYTES("P5\n# made by hand\n2 #wide\n1\n#x\n255\n\n#"), {10 * 257, '#' * 257}},
        {BYTES("P5\r\n2 1\r\n255\r\n\x02\x03"), {2 * 257, 3 * 257}},
        {BYTES("P5\r2 1\r255\r\n\x03"), {10 * 257, 3 * 257}},
        {BYTES("P5 2 1 65535\n\x12\x34\xff\xfe"), {0x1234, 0xfffe}},
        {BYTES("P5 2 1 1023\n\x02\x00\x03\xff"), {32800, 65535}},
        {BYTES("P2 2 1 15 # plain\n5\n15"), {21845, 65535}},
        {BYTES("P6 2 1 255\n\x12\x34\x56\xab\xcd\xef"), {0x1234, 0xabcd}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct plane plane;
        assert_true(read_bytes(cases[i].bytes, cases[i].size, &plane));
        assert_int_equal(plane.size.width, 2);
        assert_int_equal(plane.size.height, 1);
        assert_memory_equal(plane.values, cases[i].values, sizeof(cases[i].values));
        plane_free(&plane);
    }
}

static void bad_pgm_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "empty"},
        {"P5 2", "cut short"},
        {"P5 # no end", "cut short"},
        {"P5 2 2 255\nabc", "cut short"},
        {"P2 2 2 255\n1 2 3 ", "cut short"},
        {"P5 -2 1 255\nab", "bad header"},
        {"P5 2 1 0\nab", "bad header"},
        {"P5 2 1 65536\nabcd", "bad header"},
        {"P5 2 1 15\nabc", "bad sample"},
        {"P5 0 1 255\nab", "no pixels"},
        {"P5 99999999999999999999 1 255\nab", "limit"},
        {"P5 60000 60000 255\nab", "limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct plane plane;
        assert_false(read_bytes(cases[i][0], strlen(cases[i][0]), &plane));
        assert_null(plane.values);
        if (!strstr(error.text, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error.text);
    }
}

static void planes_come_back_at_each_depth(void **state)
{
    (void)state;
    static uint16_t values[65536];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i;
    for (int depth = 8; depth <= 24; depth += 8) {
        FILE *file = tmpfile();
        struct plane back;
        assert_true(encode_plane(file, &(struct plane){values, {512, 128}}, depth, &error));
        assert_true(read_and_close(file, CHANNEL_PACKED, &back));
        for (size_t i = 0; i < COUNT_OF(values); i++)
            assert_int_equal(back.values[i], depth == 8 ? lround(i / 257.0) * 257 : (long)i);
        plane_free(&back);
    }
}

static void each_channel_is_read_alone(void **state)
{
    (void)state;
    static const uint16_t expected[] = {
        [CHANNEL_PACKED] = 0x1234, [CHANNEL_RED] = 0x1212,   [CHANNEL_GREEN] = 0x3434,
        [CHANNEL_BLUE] = 0x5656,   [CHANNEL_ALPHA] = 0x0707,
    };
    uint32_t pixel = 0x07123456;
    for (size_t channel = 0; channel < COUNT_OF(expected); channel++) {
        FILE *file = tmpfile();
        struct plane back;
        assert_true(encode_frame(file, &(struct frame){&pixel, {1, 1}, 1}, true, &error));
        assert_true(read_and_close(file, channel, &back));
        assert_int_equal(back.values[0], expected[channel]);
        plane_free(&back);
    }
}

static void a_full_disk_is_reported(void **state)
{
    (void)state;
    uint32_t pixel = 0;
    FILE *file = fopen("/dev/full", "w");
    assert_non_null(file);
    assert_false(encode_frame(file, &(struct frame){&pixel, {1, 1}, 1}, false, &error));
    assert_non_null(strstr(error.text, "No space"));
    fclose(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pgm_as_programs_write_it),
        cmocka_unit_test(bad_pgm_is_refused_with_its_cause),
        cmocka_unit_test(planes_come_back_at_each_depth),
        cmocka_unit_test(each_channel_is_read_alone),
        cmocka_unit_test(a_full_disk_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
