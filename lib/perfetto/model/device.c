#include "perfetto/model/device.h"

#include "base/parse.h"
#include "perfetto/model/task_state.h"
#include "perfetto/trace.h"

// A uid is the app's id, plus this for each user of the phone.
enum { UIDS_PER_USER = 100000 };

static int32_t take_version_part(Text *rest)
{
    size_t size = 0;
    while (size < MIN(rest->size, 4) && rest->data[size] >= '0' && rest->data[size] <= '9')
        size++;
    uint64_t part;
    bool is_number = parse_uint(text_head(*rest, size), &part);
    *rest = text_from(*rest, size + 1);
    return is_number ? (int32_t)part : 0;
}

static void read_kernel(Trace *trace, const Pb__Utsname *system)
{
    Text release = MESSAGE_TEXT(system, release);
    trace->device.kernel = names_add(&trace->names, release);
    trace->device.architecture = names_add(&trace->names, MESSAGE_TEXT(system, machine));
    if (text_is(MESSAGE_TEXT(system, sysname), "Linux")) {
        int32_t major = take_version_part(&release);
        trace->device.kernel_version = KERNEL_VERSION(major, take_version_part(&release));
    }
}

// A fingerprint is "brand/product/device:release/...", except on some emulators.
static Text model_of(Text fingerprint)
{
    Text part = {0};
    fingerprint = text_head(fingerprint, text_find(fingerprint, ":"));
    if (!text_contains(fingerprint, "/"))
        return part;
    while (text_split(&fingerprint, '/', &part))
        continue;
    return part;
}

static void keep(Trace *trace, Name *fact, Text text)
{
    if (text.size > 0)
        *fact = names_add(&trace->names, text);
}

void device_read_system_info(Trace *trace, const Arrival *arrival)
{
    const Pb__SystemInfo *info = UNPACK(&trace->messages, system_info, arrival->packet->payload);
    if (!info)
        return;
    Device *device = &trace->device;
    if (info->utsname)
        read_kernel(trace, info->utsname);
    keep(trace, &device->build, MESSAGE_TEXT(info, build_fingerprint));
    keep(trace, &device->model, model_of(MESSAGE_TEXT(info, build_fingerprint)));
    keep(trace, &device->manufacturer, MESSAGE_TEXT(info, device_manufacturer));
    keep(trace, &device->soc, MESSAGE_TEXT(info, soc_model));
    keep(trace, &device->recorder, MESSAGE_TEXT(info, tracing_service_version));
    if (info->has_sdk_version)
        device->sdk = names_number(&trace->names, (int64_t)info->sdk_version);
    if (info->num_cpus > 0)
        cpus_note(&trace->cpus, info->num_cpus - 1);
}

void device_read_packages(Trace *trace, const Arrival *arrival)
{
    const Pb__PackagesList *list =
        UNPACK(&trace->messages, packages_list, arrival->packet->payload);
    Device *device = &trace->device;
    for (size_t i = 0; list && i < list->n_packages; i++) {
        uint32_t app = (uint32_t)(list->packages[i]->uid % UIDS_PER_USER);
        Name name = names_add(&trace->names, MESSAGE_TEXT(list->packages[i], name));
        Name earlier = map_get(&device->package_names, app);
        map_put(&device->package_names, app, earlier == MAP_ABSENT || earlier == name ? name : 0);
        map_put(&device->packages, map_pair(app, name), name);
    }
}

Name device_package(Trace *trace, int64_t uid, Name process)
{
    uint32_t app = (uint32_t)(uid % UIDS_PER_USER);
    Name package = map_get(&trace->device.package_names, app);
    if (package == 0) {
        // Such as "com.example" for the process "com.example:sync".
        Text name = names_cell(&trace->names, process);
        Name stem = names_add(&trace->names, text_head(name, text_find(name, ":")));
        package = map_get(&trace->device.packages, map_pair(app, stem));
    }
    return package == MAP_ABSENT ? 0 : package;
}

void device_free(Device *device)
{
    map_free(&device->package_names);
    map_free(&device->packages);
}
