#include "nightly/traces.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/version.h"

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

const char *traces_stamp(NightlyJob *job, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return "absent";
    return job_format(job, "%lld@%lld.%09ld", (long long)status.st_size, (long long)status.st_mtime,
                      (long)MODIFIED_NS(status));
}

static Strings list_folder(NightlyJob *job, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        fail("%s: cannot open the folder: %s", path, strerror(errno));
    Strings names = {0};
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.')
            ARRAY_PUSH(&names, job_keep(job, text_of(entry->d_name)));
    closedir(folder);
    strings_sort(&names);
    return names;
}

static bool is_folder(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISDIR(status->st_mode);
}

static void add_file(NightlyJob *job, const char *build, const char *file)
{
    const char *path = job_format(job, "%s/%s/%s", job->options.traces, build, file);
    Text name = run_name_of(text_of(file));
    struct stat status;
    if (name.size == 0 || is_folder(path, &status))
        return;
    if (strpbrk(path, "\t\r\n"))
        fail("%s: the name has a tab or a line end; rename it", path);
    Run *run = job_run(job, build, job_keep(job, name), job_keep(job, scenario_of(name)));
    ARRAY_PUSH(&run->files, path);
    run->tag =
        job_format(job, "%s %s", run->tag ? run->tag : TABTRACE_VERSION, traces_stamp(job, path));
}

// The output folder may be among the builds.
static bool is_build(const NightlyJob *job, const char *path)
{
    struct stat build;
    struct stat out;
    return is_folder(path, &build) && !text_ends_with(text_of(path), "/lost+found") &&
           !(is_folder(job->options.out, &out) && out.st_dev == build.st_dev &&
             out.st_ino == build.st_ino);
}

void traces_scan(NightlyJob *job)
{
    Strings builds = list_folder(job, job->options.traces);
    for (size_t i = 0; i < builds.count; i++) {
        const char *path = job_format(job, "%s/%s", job->options.traces, builds.items[i]);
        if (!is_build(job, path))
            continue;
        job->newest = builds.items[i];
        strings_add(&job->builds, builds.items[i]);
        Strings files = list_folder(job, path);
        for (size_t j = 0; j < files.count; j++)
            add_file(job, builds.items[i], files.items[j]);
        free(files.items);
    }
    free(builds.items);
}
