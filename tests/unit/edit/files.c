#include "unit.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "edit/atomic_file.h"
#include "edit/slide_path.h"

static char scratch[64];

static int enter_scratch(void **state)
{
    (void)state;
    snprintf(scratch, sizeof(scratch), "/tmp/lumad-edit-XXXXXX");
    umask(077);
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

static int leave_scratch(void **state)
{
    (void)state;
    return nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static int entry_count(void)
{
    int count = -2;
    DIR *folder = opendir(".");
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static struct stat status_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status;
}

static void a_file_appears_whole_and_replaces_nothing_unasked(void **state)
{
    (void)state;
    struct atomic_file file;
    int folder = slide_path_open_folder(".", "", false);
    assert_int_equal(atomic_file_open(&file, folder, 0664), 0);
    assert_int_equal(atomic_file_append(&file, "new", 3), 0);
    assert_int_equal(atomic_write("a", "first", 5, 0600), 0);
    assert_int_equal(atomic_file_commit(&file, folder, "a", false), EEXIST);
    assert_int_equal(atomic_file_commit(&file, folder, "b", false), 0);
    atomic_file_finish(&file);
    assert_int_equal(status_of("a").st_size, 5);
    assert_int_equal(status_of("b").st_size, 3);
    assert_int_equal(status_of("b").st_mode & 0777, 0664);

    assert_int_equal(atomic_file_open(&file, folder, 0664), 0);
    assert_int_equal(atomic_file_commit(&file, folder, "a", false), EEXIST);
    atomic_file_finish(&file);
    assert_int_equal(entry_count(), 2);
    close(folder);
}

static void a_write_by_path_goes_through_a_link(void **state)
{
    (void)state;
    assert_int_equal(mkdir("etc", 0700) | mkdir("var", 0700) | symlink("../var/b", "etc/a"), 0);
    assert_int_equal(atomic_write("etc/a", "text", 4, 0644), 0);
    assert_true(S_ISLNK(status_of("etc/a").st_mode));
    assert_int_equal(status_of("var/b").st_size, 4);
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_int_equal(atomic_write("loop", "", 0, 0644), ELOOP);
}

static void only_old_temporary_files_are_removed(void **state)
{
    (void)state;
    const char *const names[] = {".lumad-web-1.tmp", ".lumad-web-2.tmp", ".other.tmp"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(atomic_write(names[i], "", 0, 0600), 0);
        if (i > 0)
            utimensat(AT_FDCWD, names[i], (struct timespec[2]){{0}}, 0);
        atomic_file_remove_if_stale(AT_FDCWD, names[i]);
        assert_int_equal(access(names[i], F_OK) == 0, i != 1);
    }
    /* A file server's clock may be wrong, which must not end an upload that is under way. */
    struct atomic_file file;
    assert_int_equal(atomic_file_open(&file, AT_FDCWD, 0600) | atomic_file_expose(&file), 0);
    futimens(file.fd, (struct timespec[2]){{0}});
    atomic_file_remove_if_stale(AT_FDCWD, file.temporary);
    assert_int_equal(atomic_file_commit(&file, AT_FDCWD, "whole", false), 0);
    atomic_file_finish(&file);
}

static void no_path_leaves_the_root(void **state)
{
    (void)state;
    assert_int_equal(mkdir("root", 0700) | atomic_write("secret", "", 0, 0600) |
                         symlink("..", "root/up") | symlink("../secret", "root/file") |
                         mkfifo("root/pipe", 0600),
                     0);
    static const struct {
        const char *path;
        int cause;
    } refused[] = {{"../secret", EINVAL}, {"/secret", EINVAL}, {"a/../b", EINVAL}, {"a/", EINVAL},
                   {"up/secret", ELOOP},  {"file", ELOOP},     {"pipe", EISDIR},   {"", ENOENT}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        assert_int_equal(slide_path_open_file("root", refused[i].path), -1);
        assert_int_equal(errno, refused[i].cause);
    }
    assert_int_equal(slide_path_open_folder("root", "up/new", true), -1);
    assert_int_equal(entry_count(), 2);
    assert_int_equal(close(slide_path_open_folder("root", "a/...", true)), 0);
    assert_int_equal(status_of("root/a/...").st_mode & 0777, 0775);
    assert_null(slide_path_below("/srv/lumad", "/srv/lumad2/a"));
    assert_string_equal(slide_path_below("/srv/lumad", "/srv/lumad/a/b"), "a/b");
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_file_appears_whole_and_replaces_nothing_unasked),
        IN_SCRATCH(a_write_by_path_goes_through_a_link),
        IN_SCRATCH(only_old_temporary_files_are_removed),
        IN_SCRATCH(no_path_leaves_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
