#include "bin.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../paths.h"
#include "config/document.h"
#include "edit/atomic_file.h"

#define BIN_FOLDER ".deleted"
#define RECORD_NAME ".record"
#define RECORD_LIMIT (2 * INI_BYTE_LIMIT)
#define DEPTH_LIMIT 100

/* An id is the time of the deletion and the item's size, in hexadecimal, so it sorts by age. */
#define ID_FORMAT "%014" PRIx64 "-%013" PRIx64
#define ID_LENGTH 28
#define ID_SIZE_AT 15

static bool is_id(const char *name)
{
    static const char digits[] = "0123456789abcdef";
    return strlen(name) == ID_LENGTH && strspn(name, digits) == ID_SIZE_AT - 1 &&
           name[ID_SIZE_AT - 1] == '-' &&
           strspn(name + ID_SIZE_AT, digits) == ID_LENGTH - ID_SIZE_AT;
}

static int is_item(const struct dirent *entry)
{
    return is_id(entry->d_name);
}

static int64_t size_of(const char *id)
{
    return strtoll(id + ID_SIZE_AT, NULL, 16);
}

/* The bytes in an entry and below it, on one device and through no link. It can remove them too. */
static int64_t walk(int folder, const char *name, dev_t device, int depth, bool remove)
{
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0 || depth > DEPTH_LIMIT)
        return 0;
    bool is_folder = S_ISDIR(status.st_mode);
    if (is_folder && depth > 0 && status.st_dev != device)
        return 0;
    int64_t bytes = (int64_t)status.st_blocks * 512;
    int fd = is_folder ? openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    DIR *stream = fd >= 0 ? fdopendir(fd) : NULL;
    for (const struct dirent *entry; stream && (entry = readdir(stream));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            bytes += walk(fd, entry->d_name, status.st_dev, depth + 1, remove);
    if (stream)
        closedir(stream);
    else if (fd >= 0)
        close(fd);
    if (remove)
        unlinkat(folder, name, is_folder ? AT_REMOVEDIR : 0);
    return bytes;
}

static int open_item(const char *id, bool create)
{
    char path[SLIDE_PATH_LIMIT];
    slide_path_join(path, BIN_FOLDER, id);
    return slide_path_open_folder(paths.slides, path, create);
}

/* The fields follow each other, each with its NUL. */
static int write_record(int item, const struct bin_record *record)
{
    struct atomic_file file;
    int cause = atomic_file_open(&file, item, 0664);
    for (size_t i = 0; !cause && i < BIN_FIELDS; i++)
        cause = atomic_file_append(&file, record->fields[i], strlen(record->fields[i]) + 1);
    if (!cause)
        cause = atomic_file_commit(&file, item, RECORD_NAME, true);
    atomic_file_finish(&file);
    return cause;
}

int bin_add(int folder, const struct bin_record *record, char id[BIN_ID_SIZE])
{
    const char *name = basename(record->fields[BIN_PATH]);
    snprintf(id, BIN_ID_SIZE, ID_FORMAT, (uint64_t)clock_wall() & 0xffffffffffffff,
             (uint64_t)walk(folder, name, 0, 0, false) & 0xfffffffffffff);
    int item = open_item(id, true);
    if (item < 0)
        return errno;
    int cause = write_record(item, record);
    if (!cause)
        cause = rename_no_replace(folder, name, item, name);
    close(item);
    if (cause)
        bin_remove(id);
    else
        fsync(folder);
    return cause;
}

static bool read_record(int item, struct bin_record *record)
{
    int fd = openat(item, RECORD_NAME, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    /* The zeros at the end keep the fields of a short record inside it. */
    record->bytes = calloc(RECORD_LIMIT + BIN_FIELDS, 1);
    bool good = record->bytes && read(fd, record->bytes, RECORD_LIMIT) > 0;
    close(fd);
    const char *at = record->bytes;
    for (size_t i = 0; good && i < BIN_FIELDS; i++, at += strlen(at) + 1)
        record->fields[i] = at;
    return good;
}

int bin_open(const char *id, struct bin_record *record)
{
    *record = (struct bin_record){0};
    int item = is_id(id) ? open_item(id, false) : -1;
    if (item < 0 || read_record(item, record))
        return item;
    close(item);
    return -1;
}

void bin_remove(const char *id)
{
    int bin = slide_path_open_folder(paths.slides, BIN_FOLDER, false);
    if (bin < 0)
        return;
    walk(bin, id, 0, 0, true);
    close(bin);
}

/* What the bin holds, oldest first. */
struct contents {
    struct dirent **items;
    int count;
    int64_t bytes;
    dev_t device;
};

static struct contents list_contents(void)
{
    struct contents contents = {0};
    struct stat status;
    int bin = slide_path_open_folder(paths.slides, BIN_FOLDER, false);
    if (bin < 0)
        return contents;
    if (fstat(bin, &status) == 0) {
        contents.device = status.st_dev;
        contents.count = scandirat(bin, ".", &contents.items, is_item, alphasort);
    }
    close(bin);
    for (int i = 0; i < contents.count; i++)
        contents.bytes += size_of(contents.items[i]->d_name);
    return contents;
}

static void contents_finish(struct contents *contents)
{
    for (int i = 0; i < contents->count; i++)
        free(contents->items[i]);
    free(contents->items);
}

void bin_trim(const char *keep)
{
    struct contents contents = list_contents();
    int64_t bytes = contents.bytes;
    for (int i = 0, count = contents.count; i < contents.count; i++) {
        const char *id = contents.items[i]->d_name;
        usec_t age = llabs(clock_wall() - strtoll(id, NULL, 16));
        bool too_much = count > BIN_ITEM_LIMIT || (bytes > BIN_BYTE_LIMIT && age > BIN_GRACE);
        if ((age > BIN_AGE_LIMIT || too_much) && !(keep && strcmp(id, keep) == 0)) {
            bin_remove(id);
            bytes -= size_of(id);
            count--;
        }
    }
    contents_finish(&contents);
}

int64_t bin_bytes(dev_t device)
{
    struct contents contents = list_contents();
    contents_finish(&contents);
    return contents.device == device ? contents.bytes : 0;
}

bool bin_remove_oldest(dev_t device)
{
    struct contents contents = list_contents();
    bool removed = false;
    /* One that cannot be removed, for another user's folder in it, must not shield the rest. */
    for (int i = 0; !removed && contents.device == device && i < contents.count; i++) {
        bin_remove(contents.items[i]->d_name);
        int item = open_item(contents.items[i]->d_name, false);
        removed = item < 0 && errno == ENOENT;
        if (item >= 0)
            close(item);
    }
    contents_finish(&contents);
    return removed;
}
