#include "nightly/traces.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/version.h"
#include "nightly/benchmark.h"
#include "nightly/file_names.h"

#ifdef __APPLE__
#define MODIFIED_NS(status) (status).st_mtimensec
#else
#define MODIFIED_NS(status) (status).st_mtim.tv_nsec
#endif

enum { MAX_FOLDER_DEPTH = 32 };

typedef struct {
    const char *path, *name;
    const char *folder; // what its run's name starts with
    const char *device; // the folder in "connected" that holds it, or ""
    bool is_operand;
} FoundFile;

typedef ARRAY(FoundFile) FoundFiles;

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

// Gradle leaves much else around Macrobenchmark's files, also as .pb and .xml.
static bool is_of_macrobenchmark(const FoundFile *file)
{
    Text name = text_of(file->name);
    return (*file->device || text_contains(name, "_iter")) &&
           (text_contains(name, ".perfetto") || text_contains(name, ".pftrace"));
}

static void find_files(FoundFiles *found, NightlyJob *job, FoundFile folder, int depth)
{
    if (depth > MAX_FOLDER_DEPTH)
        fail("%s: the folders are nested more than %d deep; look for a link that leads in a circle",
             folder.path, MAX_FOLDER_DEPTH);
    Strings names = list_folder(job, folder.path);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        FoundFile file = {job_format(job, "%s/%s", folder.path, name), name, folder.folder,
                          folder.device, false};
        struct stat status;
        if (is_folder(file.path, &status)) {
            file.folder = job_format(job, "%s%s/", folder.folder, name);
            file.device = strcmp(folder.name, "connected") == 0 ? name : folder.device;
            if (!text_ends_with(text_of(name), ".trace")) // a recording of Instruments
                find_files(found, job, file, depth + 1);
        } else if (text_ends_with(text_of(name), BENCHMARK_SUFFIX) ||
                   (file_names_run(text_of(name)).size > 0 &&
                    (depth == 0 || is_of_macrobenchmark(&file)))) {
            ARRAY_PUSH(found, file);
        }
    }
    free(names.items);
}

static void add_to_run(NightlyJob *job, Run *run, const char *path)
{
    if (!run->tag) {
        run->tag = TABTRACE_VERSION;
        for (size_t i = 0; i < job->options.slices.count; i++)
            run->tag =
                job_format(job, "%s %llx", run->tag,
                           (unsigned long long)intern_hash(text_of(job->options.slices.items[i])));
    }
    ARRAY_PUSH(&run->files, path);
    run->tag = job_format(job, "%s %s", run->tag, traces_stamp(job, path));
}

static const char *run_name_of(NightlyJob *job, const FoundFile *file)
{
    Text name = file_names_run(text_of(file->name));
    return job_keep(job, name.size > 0 ? name : text_of(file->name));
}

static void add_file(NightlyJob *job, const char *build, const FoundFile *file, bool names_device)
{
    if (strpbrk(file->path, "\t\r\n"))
        fail("%s: the name has a tab or a line end; rename it", file->path);
    const char *device = names_device && *file->device ? job_format(job, "%s/", file->device) : "";
    if (text_ends_with(text_of(file->name), BENCHMARK_SUFFIX) ||
        (text_ends_with(text_of(file->name), ".json") && benchmark_is_in(file->path))) {
        ARRAY_PUSH(&job->benchmarks, (BenchmarkFile){build, file->path, file->folder, device});
        return;
    }
    const char *name = run_name_of(job, file);
    const char *scenario = job_keep(job, file_names_scenario(text_of(name)));
    add_to_run(job,
               job_run(job, build, job_format(job, "%s%s", file->folder, name),
                       job_format(job, "%s%s", device, scenario)),
               file->path);
}

// It goes with the run of its name. An operand with another name goes with a side's only run.
static void add_toc(NightlyJob *job, const char *build, size_t first_run, const FoundFile *file)
{
    const char *name = job_format(job, "%s%s", file->folder, run_name_of(job, file));
    for (size_t i = first_run; i < job->runs.count; i++)
        if (job->runs.items[i].build == build &&
            (job->runs.items[i].name == name ||
             (file->is_operand && job->runs.count == first_run + 1)))
            add_to_run(job, &job->runs.items[i], file->path);
}

// Runs of several devices are never pooled.
static void add_files(NightlyJob *job, const char *build, FoundFiles *found)
{
    Strings devices = {0};
    for (size_t i = 0; i < found->count; i++)
        if (*found->items[i].device)
            strings_add(&devices, found->items[i].device);
    size_t first_run = job->runs.count;
    for (size_t i = 0; i < found->count; i++)
        if (!file_names_toc(text_of(found->items[i].name)))
            add_file(job, build, &found->items[i], devices.count > 1);
    for (size_t i = 0; i < found->count; i++)
        if (file_names_toc(text_of(found->items[i].name)))
            add_toc(job, build, first_run, &found->items[i]);
    free(devices.items);
    free(found->items);
}

void traces_add_operands(NightlyJob *job, const char *build, Words operands)
{
    FoundFiles found = {0};
    for (size_t i = 0; i < operands.count; i++) {
        Text typed = text_of(operands.items[i]);
        while (typed.size > 1 && text_ends_with(typed, "/"))
            typed.size--;
        const char *path = job_keep(job, typed);
        const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
        FoundFile file = {path, name, job_keep(job, text_head(typed, (size_t)(name - path))), "",
                          true};
        struct stat status;
        if (stat(path, &status) != 0)
            fail("%s: cannot open: %s", path, strerror(errno));
        if (S_ISDIR(status.st_mode)) {
            file.folder = job_format(job, "%s/", path);
            find_files(&found, job, file, 0);
        } else {
            ARRAY_PUSH(&found, file);
        }
    }
    add_files(job, build, &found);
}

double traces_time_of_build(const NightlyJob *job, const char *build)
{
    double latest = 0;
    struct stat status;
    for (const Run *run = job->runs.items; run < ARRAY_END(&job->runs); run++)
        if (run->build == build && run->files.count > 0 && stat(run->files.items[0], &status) == 0)
            latest = fmax(latest, (double)status.st_mtime + (double)MODIFIED_NS(status) / 1e9);
    return latest > 0 ? latest : INFINITY;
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
        strings_add(&job->builds, builds.items[i]);
        strings_add(&job->folders, builds.items[i]);
        FoundFiles found = {0};
        find_files(&found, job, (FoundFile){path, builds.items[i], "", "", false}, 0);
        add_files(job, builds.items[i], &found);
    }
    free(builds.items);
}
