#include "scan/slide_names.h"

#include <string.h>

#include "util/base.h"

/* Whether `word`, which may be NULL, is one of the words, in any letter case. */
static bool is_among(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; word && i < count; i++)
        if (strcasecmp(word, words[i]) == 0)
            return true;
    return false;
}

/* FOUND.000 and so on, where chkdsk puts what it has recovered. */
static bool is_from_chkdsk(const char *name)
{
    return strncasecmp(name, "FOUND.", 6) == 0 && strlen(name) == 9 &&
           strspn(name + 6, "0123456789") == 3;
}

bool name_is_ignored(const char *name)
{
    static const char *const names[] = {
        /* Synology, QNAP, NetApp, Buffalo and others */
        "#recycle", "#snapshot", "@eaDir", "@tmp", "@sharebin", "@sharesnap", "@Recycle",
        "@Recycle.bin", "@Recently-Snapshot", "@Transcode", "@__thumb", "~snapshot", "trashbox",
        "Network Recycle Bin",
        /* Windows */
        "$RECYCLE.BIN", "RECYCLER", "System Volume Information",
        /* macOS and its file servers */
        "__MACOSX", "Icon\r", "Network Trash Folder", "Temporary Items", "TheVolumeSettingsFolder",
        /* Linux and Android */
        "lost+found", "LOST.DIR"};
    static const char *const unfinished[] = {".part",     ".partial",    ".filepart", ".crdownload",
                                             ".download", ".opdownload", ".!sync",    ".tmp"};
    return name[0] == '.' || strncmp(name, "~$", 2) == 0 || strncasecmp(name, "@GMT-", 5) == 0 ||
           is_from_chkdsk(name) || is_among(name, names, COUNT_OF(names)) ||
           is_among(strrchr(name, '.'), unfinished, COUNT_OF(unfinished));
}

bool name_is_sidecar(const char *name)
{
    static const char *const endings[] = {
        /* from cameras, photo editors and exports */
        ".xmp", ".aae", ".json", ".xml", ".thm", ".pp3", ".dop", ".on1", ".srt", ".vtt",
        /* notes and settings */
        ".txt", ".md", ".nfo", ".ini", ".yaml", ".yml", ".log",
        /* indexes, checksums and shortcuts */
        ".db", ".md5", ".sha1", ".sha256", ".sfv", ".lnk", ".url"};
    /* Windows' mark of a download becomes a file of its own on a drive that has no streams. */
    return is_among(strrchr(name, '.'), endings, COUNT_OF(endings)) ||
           strcasestr(name, "Zone.Identifier") || strcasestr(name, "Thumbs.db:");
}
