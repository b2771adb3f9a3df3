#include "nightly/traces.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/version.h"
#include "table/natural.h"

#ifdef __APPLE__
#define MODIFIED_NS(status) (status).st_mtimensec
#else
#define MODIFIED_NS(status) (status).st_mtim.tv_nsec
#endif

static bool drop_suffix(Text *name, const char *suffixes)
{
    size_t size = name->size;
    while (size > 0 && name->data[size - 1] != '.')
        size--;
    bool is_listed = size > 1 && text_lists(suffixes, text_from(*name, size));
    if (is_listed)
        name->size = size - 1;
    return is_listed;
}

static Text without_end(Text text, const char *characters)
{
    while (text.size > 0 && strchr(characters, text.data[text.size - 1]))
        text.size--;
    return text;
}

// Empty if the file is no trace.
static Text run_name_of(Text file)
{
    // Macrobenchmark writes ART's method traces beside Perfetto's.
    if (text_contains(file, "-methodTracing-") || text_contains(file, "-stackSampling-"))
        return TEXT("");
    bool is_zip = drop_suffix(&file, "zip");
    drop_suffix(&file, "gz zst");
    if (drop_suffix(&file, "pftrace perfetto-trace perfetto_trace perfetto pb trace systrace "
                           "atrace ctrace"))
        return file;
    if (is_zip || !drop_suffix(&file, "xml") || text_ends_with(file, "toc"))
        return TEXT("");
    if (text_lists("gpu-counter-value gpu-counter-info time-profile cpu-profile time-sample", file))
        return TEXT("run");
    Text stem = without_end(file, "abcdefghijklmnopqrstuvwxyz-"); // the schema
    return stem.size > 1 && text_ends_with(stem, ".") ? text_head(stem, stem.size - 1) : file;
}

static Text scenario_of(Text run)
{
    for (size_t at = run.size; at > 0; at--) {
        Text rest = text_from(run, at);
        if (text_skip(&rest, "_iter") && rest.size > 0 && strchr("0123456789", rest.data[0]))
            return text_head(run, at);
    }
    Text scenario = without_end(without_end(run, "0123456789"), "-_. ");
    return scenario.size > 0 ? scenario : TEXT("run");
}

const char *traces_stamp(Night *night, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return "absent";
    return night_format(night, "%lld@%lld.%09ld", (long long)status.st_size,
                        (long long)status.st_mtime, (long)MODIFIED_NS(status));
}

static int by_name(const void *left, const void *right)
{
    return natural_compare(text_of(*(const char *const *)left),
                           text_of(*(const char *const *)right));
}

static Names list_folder(Night *night, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        fail("%s: cannot open the folder: %s", path, strerror(errno));
    Names names = {0};
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            ARRAY_PUSH(&names, night_keep(night, text_of(entry->d_name)));
    closedir(folder);
    ARRAY_SORT(&names, by_name);
    return names;
}

static bool is_folder(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISDIR(status->st_mode);
}

static void add_file(Night *night, const char *build, const char *file)
{
    const char *path = night_format(night, "%s/%s/%s", night->options.traces, build, file);
    Text name = run_name_of(text_of(file));
    struct stat status;
    if (name.size == 0 || is_folder(path, &status))
        return;
    if (strpbrk(path, "\t\r\n"))
        fail("%s: the name has a tab or a line end; rename it", path);
    Run *run =
        night_run(night, build, night_keep(night, name), night_keep(night, scenario_of(name)));
    ARRAY_PUSH(&run->files, path);
    run->tag = night_format(night, "%s %s", run->tag ? run->tag : TABTRACE_VERSION,
                            traces_stamp(night, path));
}

// The output folder may be among the builds.
static bool is_build(const Night *night, const char *path)
{
    struct stat build;
    struct stat out;
    return is_folder(path, &build) && !text_ends_with(text_of(path), "/lost+found") &&
           !(is_folder(night->options.out, &out) && out.st_dev == build.st_dev &&
             out.st_ino == build.st_ino);
}

void traces_scan(Night *night)
{
    Names builds = list_folder(night, night->options.traces);
    for (size_t i = 0; i < builds.count; i++) {
        const char *path = night_format(night, "%s/%s", night->options.traces, builds.items[i]);
        if (!is_build(night, path))
            continue;
        night->newest = builds.items[i];
        night_list(&night->builds, builds.items[i]);
        Names files = list_folder(night, path);
        for (size_t j = 0; j < files.count; j++)
            add_file(night, builds.items[i], files.items[j]);
        free(files.items);
    }
    free(builds.items);
}
